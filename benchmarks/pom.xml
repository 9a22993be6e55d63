<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- RepeatedBatchSource is a format, so the harness is packaged as a connector. -->
  <parent>
    <groupId>dev.bowyer</groupId>
    <artifactId>bowyer-connector-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../sdk-core/connector-parent/pom.xml</relativePath>
  </parent>

  <artifactId>bowyer-benchmarks</artifactId>
  <name>Bowyer benchmarks</name>

  <properties>
    <bowyer.package>dev.bowyer.benchmarks</bowyer.package>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-synthetic-flights</artifactId>
      <version>${bowyer.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>bowyer-benchmarks</finalName>
  </build>
</project>
