<orders>
  <order drink="cortado" cups="2"/>
  <order drink="café solo" cups="1"/>
  <order drink="cortado" cups="3"/>
</orders>
