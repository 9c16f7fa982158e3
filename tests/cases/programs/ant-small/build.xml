<project name="chain" default="report">
  <target name="filter">
    <copy todir="build/src">
      <fileset dir="src/main/java"/>
      <filterset><filter token="VERSION" value="1.0"/></filterset>
    </copy>
    <replaceregexp match="too long" replace="far too long" flags="g"><fileset dir="build/src"/></replaceregexp>
  </target>
  <target name="compile" depends="filter">
    <mkdir dir="build/classes"/>
    <javac srcdir="build/src" destdir="build/classes" includeantruntime="false" debug="true"/>
  </target>
  <target name="package" depends="compile">
    <jar destfile="build/chain.jar" basedir="build/classes"/>
    <tar destfile="build/src.tar.bz2" basedir="build/src" compression="bzip2"/>
  </target>
  <target name="report" depends="package">
    <unzip src="build/chain.jar" dest="build/unpacked"/>
    <untar src="build/src.tar.bz2" dest="build/unpacked" compression="bzip2"/>
    <checksum totalproperty="sum" algorithm="SHA-256"><fileset dir="build/unpacked" includes="chain/**"/></checksum>
    <echo message="${sum}"/>
  </target>
</project>
