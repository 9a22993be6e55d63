<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>rust</id>
  <formats><format>jar</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>../rust</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>Cargo.toml</include>
        <include>build.rs</include>
        <include>src/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>../python/bowyer</directory>
      <outputDirectory>python/bowyer</outputDirectory>
      <includes><include>*.py</include><include>*.pyi</include></includes>
    </fileSet>
  </fileSets>
</assembly>
