<xsl:stylesheet version="3.0" expand-text="yes" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text"/>
  <xsl:template match="/">
    <xsl:for-each-group select="//order" group-by="@drink">
      <xsl:sort select="@drink"/>
      <xsl:text>{@drink}: {sum(current-group()/@cups)}&#10;</xsl:text>
    </xsl:for-each-group>
  </xsl:template>
</xsl:stylesheet>
