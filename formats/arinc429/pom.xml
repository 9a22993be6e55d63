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

  <artifactId>bowyer-arinc429</artifactId>
  <name>Bowyer ARINC 429</name>
  <description>A Spark source for ARINC 429 recordings.</description>

  <properties>
    <bowyer.package>dev.bowyer.arinc429</bowyer.package>
    <bowyer.format>arinc429</bowyer.format>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-synthetic-flights</artifactId>
      <version>${bowyer.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-conformance</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <!-- The test helpers, which sdk-core/spark-tests also uses. -->
            <id>test-helpers</id>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <includes>
                <include>dev/bowyer/arinc429/testing/**</include>
                <include>log4j2-test.properties</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
