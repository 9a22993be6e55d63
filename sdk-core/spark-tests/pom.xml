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

  <artifactId>bowyer-spark-tests</artifactId>
  <name>Bowyer Spark tests</name>
  <description>Tests the SDK's behavior in Spark, with the packaged ARINC 429 jar as a native format.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-arinc429</artifactId>
      <version>${bowyer.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-parquet</artifactId>
      <version>${bowyer.version}</version>
      <scope>test</scope>
    </dependency>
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
    <dependency>
      <!-- Needed to compile before the phase package, when the connector is not shaded yet. -->
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-sdk</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration><skipIfEmpty>true</skipIfEmpty></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>integration-test</goal><goal>verify</goal></goals>
          </execution>
        </executions>
        <configuration>
          <!-- The tests must use the copies that are shaded into the connector's jar. -->
          <classpathDependencyExcludes>
            <exclude>dev.bowyer:bowyer-sdk</exclude>
            <exclude>org.apache.arrow:arrow-c-data</exclude>
          </classpathDependencyExcludes>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- With maven.test.skip, the test jar is not built, so the dependency would not resolve. -->
      <id>test-helpers</id>
      <activation><property><name>!maven.test.skip</name></property></activation>
      <dependencies>
        <dependency>
          <groupId>dev.bowyer</groupId>
          <artifactId>bowyer-arinc429</artifactId>
          <version>${bowyer.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
