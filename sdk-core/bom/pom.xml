<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it sets no version of Spark or JUnit. -->
  <groupId>dev.bowyer</groupId>
  <artifactId>bowyer-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Bowyer BOM</name>
  <description>The versions of Bowyer's artifacts, for builds that do not use its parent POM.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.bowyer</groupId>
        <artifactId>bowyer-sdk</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bowyer</groupId>
        <artifactId>bowyer-sdk</artifactId>
        <version>${project.version}</version>
        <classifier>rust</classifier>
      </dependency>
      <dependency>
        <groupId>dev.bowyer</groupId>
        <artifactId>bowyer-conformance</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- "mvn spotless:apply" resolves the plugin's prefix in every module. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
