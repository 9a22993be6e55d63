<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bowyer</groupId>
    <artifactId>bowyer-connector-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../sdk-core/connector-parent/pom.xml</relativePath>
  </parent>

  <artifactId>bowyer-dataflash</artifactId>
  <name>Bowyer DataFlash example</name>
  <description>Reads ArduPilot DataFlash logs in Apache Spark.</description>

  <properties>
    <bowyer.format>dataflash</bowyer.format>
    <bowyer.package>dev.bowyer.examples.dataflash</bowyer.package>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-conformance</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
