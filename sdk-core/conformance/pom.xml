<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bowyer</groupId>
    <artifactId>bowyer-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>bowyer-conformance</artifactId>
  <name>Bowyer conformance kit</name>
  <description>A JUnit suite that a format inherits by naming its sample files.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <!-- Each connector's jar has the SDK under another name, so the kit itself cannot use it. -->
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-sdk</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
