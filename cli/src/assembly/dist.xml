<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>dist</id>
  <formats><format>tar.gz</format></formats>
  <files>
    <file><source>../bowyer</source><fileMode>0755</fileMode></file>
    <file><source>../LICENSE</source></file>
    <file><source>../docs/command-line.md</source><destName>README.md</destName></file>
    <file><source>target/bowyer-cli.jar</source></file>
    <file><source>target/jvm.options</source></file>
    <file><source>../examples/flight.c10</source><outputDirectory>examples</outputDirectory></file>
    <file><source>../examples/icd.csv</source><outputDirectory>examples</outputDirectory></file>
  </files>
  <fileSets>
    <fileSet><directory>target/lib</directory><outputDirectory>lib</outputDirectory></fileSet>
  </fileSets>
</assembly>
