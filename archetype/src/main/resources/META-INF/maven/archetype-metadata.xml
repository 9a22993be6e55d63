<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor name="bowyer-connector"
    xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0">
  <!-- archetype-post-generate.groovy validates these, and moves the staged files into the project. -->
  <requiredProperties>
    <requiredProperty key="formatName"/>
    <requiredProperty key="decoder">
      <defaultValue>rust</defaultValue>
    </requiredProperty>
    <requiredProperty key="shape">
      <defaultValue>records</defaultValue>
    </requiredProperty>
    <requiredProperty key="version">
      <defaultValue>0.1.0</defaultValue>
    </requiredProperty>
    <requiredProperty key="package">
      <!-- Connectors that share a JVM need different packages. -->
      <defaultValue>${groupId.replace('-', '_')}.${formatName}</defaultValue>
    </requiredProperty>
  </requiredProperties>

  <fileSets>
    <fileSet filtered="true" encoding="UTF-8">
      <directory>bowyer-staging/common</directory>
      <includes>
        <include>README.md</include>
        <include>**/*.yml</include>
        <include>**/*.DataSourceRegister</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>bowyer-staging</directory>
      <includes>
        <include>common/gitignore</include>
        <include>common/mvnw*</include>
        <include>*/samples/*.bin</include>
        <include>common/**/*.properties</include>
        <include>rust/Cargo.lock</include>
        <include>rust*/**/*.toml</include>
        <include>rust*/**/*.rs</include>
      </includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>bowyer-staging/common/src/test/java</directory>
      <includes><include>*.java</include></includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>bowyer-staging/rust/src/main/java</directory>
      <includes><include>*.java</include></includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>bowyer-staging/java-records/src/main/java</directory>
      <includes><include>*.java</include></includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>bowyer-staging/java-records/src/test/java</directory>
      <includes><include>*.java</include></includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>bowyer-staging/java-sequential/src/main/java</directory>
      <includes><include>*.java</include></includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>bowyer-staging/java-sequential/src/test/java</directory>
      <includes><include>*.java</include></includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
