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

  <artifactId>bowyer-cli-core</artifactId>
  <name>Bowyer command line core</name>
  <description>The commands show, sql, convert and describe, and the plug-in interface. It depends on no format.</description>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-sdk</artifactId>
      <exclusions>
        <!-- Its JNI classes cannot be relocated, so they would shadow those in each connector jar. -->
        <exclusion><groupId>org.apache.arrow</groupId><artifactId>arrow-c-data</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-parquet</artifactId>
      <version>${bowyer.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <exclusions>
        <!-- It is large, and only streaming state and the history server use it. -->
        <exclusion><groupId>org.rocksdb</groupId><artifactId>rocksdbjni</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <!-- The version option prints Implementation-Version. -->
            <manifest><addDefaultImplementationEntries>true</addDefaultImplementationEntries></manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
