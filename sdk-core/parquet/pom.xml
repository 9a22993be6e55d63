<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It is packaged like a connector: one jar with a native library. -->
  <parent>
    <groupId>dev.bowyer</groupId>
    <artifactId>bowyer-connector-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../connector-parent/pom.xml</relativePath>
  </parent>

  <artifactId>bowyer-parquet</artifactId>
  <name>Bowyer Parquet writer</name>
  <description>A Spark data source that writes the Arrow batches of any connector as Parquet.</description>

  <properties>
    <bowyer.package>dev.bowyer.parquet</bowyer.package>
    <bowyer.format>parquet</bowyer.format>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <filters combine.children="append">
            <filter>
              <artifact>dev.bowyer:bowyer-sdk</artifact>
              <includes><include>dev/bowyer/sdk/internal/jni/LibraryLoader*</include></includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
