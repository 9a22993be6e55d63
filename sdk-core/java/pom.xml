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

  <artifactId>bowyer-sdk</artifactId>
  <name>Bowyer SDK</name>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- Spark ships the rest of Arrow, but not this. -->
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-c-data</artifactId>
      <version>18.3.0</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <!-- The Rust crate is released with the Java half, so that a connector has one version of both. -->
            <id>rust-crate</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <descriptors><descriptor>src/assembly/rust.xml</descriptor></descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.questdb</groupId>
        <artifactId>rust-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>cargo-test</id>
            <goals><goal>test</goal></goals>
            <configuration>
              <path>../rust</path>
              <release>true</release>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Builds the decoder that the JNI tests load. -->
      <id>jni-fixture</id>
      <activation><property><name>!maven.test.skip</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.questdb</groupId>
            <artifactId>rust-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>cargo-build-fixture</id>
                <phase>process-test-resources</phase>
                <goals><goal>build</goal></goals>
                <configuration>
                  <path>src/test/rust</path>
                  <release>true</release>
                  <copyTo>${project.build.testOutputDirectory}/META-INF/bowyer/fixture</copyTo>
                  <copyWithPlatformDir>true</copyWithPlatformDir>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- With -DskipTests the SDK installs without Rust. -->
      <id>skip-jni-fixture</id>
      <activation><property><name>skipTests</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.questdb</groupId>
            <artifactId>rust-maven-plugin</artifactId>
            <executions>
              <execution><id>cargo-build-fixture</id><phase>none</phase></execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
