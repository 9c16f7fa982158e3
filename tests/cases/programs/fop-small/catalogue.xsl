<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:fo="http://www.w3.org/1999/XSL/Format">
  <xsl:template match="/catalogue">
    <fo:root>
      <fo:layout-master-set>
        <fo:simple-page-master master-name="page" page-width="148mm" page-height="210mm" margin="15mm"><fo:region-body/></fo:simple-page-master>
      </fo:layout-master-set>
      <fo:page-sequence master-reference="page">
        <fo:flow flow-name="xsl-region-body">
          <xsl:for-each select="chapter">
            <fo:block text-align-last="justify">Chapter <xsl:number format="I"/><fo:leader leader-pattern="dots"/><fo:page-number-citation ref-id="c{@number}"/></fo:block>
          </xsl:for-each>
          <xsl:apply-templates select="chapter"/>
        </fo:flow>
      </fo:page-sequence>
    </fo:root>
  </xsl:template>

  <xsl:template match="chapter">
    <xsl:variable name="neighbours" select="preceding-sibling::*[position() &lt; 9] | ."/>
    <fo:block id="c{@number}" font="bold 16pt Helvetica" color="#553311" space-before="8mm" keep-with-next="always">Chapter <xsl:number format="I"/></fo:block>
    <fo:block font-family="Times" text-align="justify">
      <xsl:for-each select="$neighbours">Lot <xsl:value-of select="@number"/> was picked by hand, dried on raised beds and roasted <fo:inline font-style="italic">lightly</fo:inline>. </xsl:for-each>
    </fo:block>
    <fo:table table-layout="fixed" width="100%">
      <fo:table-body>
        <xsl:for-each select="$neighbours">
          <fo:table-row>
            <fo:table-cell border="0.5pt solid gray"><fo:block>Lot <xsl:value-of select="@number"/></fo:block></fo:table-cell>
            <fo:table-cell border="0.5pt solid gray"><fo:block text-align="end"><xsl:value-of select="format-number(@number * 17.35, '#,##0.00')"/></fo:block></fo:table-cell>
          </fo:table-row>
        </xsl:for-each>
      </fo:table-body>
    </fo:table>
  </xsl:template>
</xsl:stylesheet>
