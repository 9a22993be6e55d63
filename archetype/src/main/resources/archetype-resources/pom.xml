<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- The parent builds the jar for Spark. Its version selects the SDK version. -->
  <parent>
    <groupId>dev.bowyer</groupId>
    <artifactId>bowyer-connector-parent</artifactId>
    <version>@project.version@</version>
    <relativePath/>
  </parent>

  <groupId>${groupId}</groupId>
  <artifactId>${artifactId}</artifactId>
  <version>${version}</version>
  <description>Reads ${formatName} files in Apache Spark.</description>

  <!-- Declare your license here. Without this element, the project would inherit Bowyer's. -->
  <licenses><license/></licenses>

  <properties>
    <bowyer.format>${formatName}</bowyer.format>
    <bowyer.package>${package}</bowyer.package>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-conformance</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
#if ($decoder.equalsIgnoreCase("rust"))

  <build>
    <plugins>
      <plugin>
        <!-- Unpacks the SDK's Rust crate into target/bowyer-rust, where native/Cargo.toml finds it. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>unpack-bowyer-rust</id>
            <phase>initialize</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
#end
</project>
