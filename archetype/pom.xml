<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bowyer</groupId>
    <artifactId>bowyer-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>bowyer-archetype</artifactId>
  <name>Bowyer archetype</name>
  <description>Generates a Spark connector with a Rust or Java decoder.</description>

  <!-- So that "mvn install -pl archetype -am" installs everything that a generated project needs. -->
  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-connector-parent</artifactId>
      <version>${bowyer.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-bom</artifactId>
      <version>${bowyer.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-conformance</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <excludes><exclude>archetype-resources/pom.xml</exclude></excludes>
      </resource>
      <resource>
        <directory>src/main/resources</directory>
        <includes><include>archetype-resources/pom.xml</include></includes>
        <filtering>true</filtering>
      </resource>
      <resource>
        <directory>../native-template</directory>
        <targetPath>archetype-resources/bowyer-staging/rust-records/native</targetPath>
        <includes><include>Cargo.toml</include><include>src/**</include></includes>
      </resource>
      <resource>
        <directory>../native-template/samples</directory>
        <targetPath>archetype-resources/bowyer-staging/records/samples</targetPath>
      </resource>
      <resource>
        <directory>../native-template-sequential</directory>
        <targetPath>archetype-resources/bowyer-staging/rust-sequential/native</targetPath>
        <includes><include>Cargo.toml</include><include>src/**</include></includes>
      </resource>
      <resource>
        <directory>../native-template-sequential/samples</directory>
        <targetPath>archetype-resources/bowyer-staging/sequential/samples</targetPath>
      </resource>
      <resource>
        <directory>../formats/arinc429</directory>
        <targetPath>archetype-resources/bowyer-staging/rust</targetPath>
        <includes><include>pyproject.toml</include></includes>
      </resource>
      <resource>
        <!-- A new project starts from the versions that are tested here. Cargo removes unused entries. -->
        <directory>..</directory>
        <targetPath>archetype-resources/bowyer-staging/rust</targetPath>
        <includes><include>Cargo.lock</include><include>rustfmt.toml</include></includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>unpack-maven-wrapper</id>
            <phase>generate-resources</phase>
            <goals><goal>unpack</goal></goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.maven.wrapper</groupId>
                  <artifactId>maven-wrapper-distribution</artifactId>
                  <version>3.3.4</version>
                  <classifier>only-script</classifier>
                  <type>zip</type>
                  <includes>mvnw,mvnw.cmd</includes>
                  <overWrite>true</overWrite>
                  <outputDirectory>${project.build.outputDirectory}/archetype-resources/bowyer-staging/common</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <configuration>
          <!-- The default delimiters are left for the archetype's own variables. -->
          <useDefaultDelimiters>false</useDefaultDelimiters>
          <delimiters><delimiter>@</delimiter></delimiters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
