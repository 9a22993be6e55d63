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

  <artifactId>bowyer-hdf5</artifactId>
  <name>Bowyer HDF5</name>
  <description>Reads HDF5 and netCDF-4 files in Spark, with no native HDF5 library.</description>

  <properties>
    <bowyer.package>dev.bowyer.hdf5</bowyer.package>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-conformance</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-api</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
