<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.bowyer</groupId>
  <artifactId>bowyer-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Bowyer</name>
  <description>An SDK and archetype for Arrow-native Apache Spark connectors.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>sdk-core/java</module>
    <module>sdk-core/conformance</module>
    <module>sdk-core/connector-parent</module>
    <module>sdk-core/bom</module>
    <module>sdk-core/parquet</module>
    <module>sdk-core/spark-tests</module>
    <module>archetype</module>
    <module>formats/arinc429/synthetic</module>
    <module>formats/arinc429</module>
    <module>formats/hdf5</module>
    <module>cli/core</module>
    <module>formats/arinc429/report</module>
    <module>cli</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <!-- Separate from project.version, because connectors inherit this POM and set their own version. -->
    <bowyer.version>0.2.0</bowyer.version>
    <!-- The jars also run on Spark 4.0. ci/linkage checks that they use no newer API. -->
    <spark.version>4.3.0</spark.version>
    <!-- The jars run on the cluster's JVM, and Spark 4 supports Java 17. -->
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The JVM options that spark-submit sets. -->
    <spark.jvm.options>-XX:+IgnoreUnrecognizedVMOptions --enable-native-access=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.nio.cs=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED --add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Dio.netty.tryReflectionSetAccessible=true -Dio.netty.allocator.type=pooled</spark.jvm.options>
    <!-- Tests use only the C1 compiler: they are too short to recover the cost of C2. -->
    <test.jvm.options>-Xmx2g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC</test.jvm.options>
    <argLine>${spark.jvm.options} ${test.jvm.options}</argLine>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.bowyer</groupId>
        <artifactId>bowyer-sdk</artifactId>
        <version>${bowyer.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bowyer</groupId>
        <artifactId>bowyer-conformance</artifactId>
        <version>${bowyer.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-sql_2.13</artifactId>
        <version>${spark.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-assembly-plugin</artifactId><version>3.8.0</version></plugin>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
        <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.11.0</version></plugin>
        <plugin><artifactId>maven-deploy-plugin</artifactId><version>3.2.0</version></plugin>
        <plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.7.0</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.2.0</version></plugin>
        <plugin><artifactId>maven-jar-plugin</artifactId><version>3.5.1</version></plugin>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.2</version></plugin>
        <plugin><artifactId>maven-source-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.7.0</version></plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <doclint>all,-missing</doclint>
            <excludePackageNames>*.internal:*.internal.*:dev.bowyer.hdf5.*</excludePackageNames>
            <quiet>true</quiet>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.questdb</groupId>
          <artifactId>rust-maven-plugin</artifactId>
          <version>1.2.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <java>
              <googleJavaFormat><version>2.0.0</version></googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <!-- Connectors choose their own JDK and Maven versions. -->
        <inherited>false</inherited>
        <executions>
          <execution><goals><goal>enforce</goal></goals></execution>
        </executions>
        <configuration>
          <rules>
            <requireJavaVersion><version>25</version></requireJavaVersion>
            <requireMavenVersion><version>3.10</version></requireMavenVersion>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Failsafe does not read skipTests. -->
      <id>skip-integration-tests</id>
      <activation><property><name>skipTests</name><value>true</value></property></activation>
      <properties><skipITs>true</skipITs></properties>
    </profile>
    <profile>
      <!-- Adds the archetype's slow tests, and the applications that the suites in ci/ submit to Spark. -->
      <id>production</id>
      <modules>
        <module>archetype/tests</module>
        <module>examples/streaming</module>
        <module>integration-tests</module>
      </modules>
    </profile>
    <profile>
      <!-- Builds source and Javadoc jars for the modules in sdk-core, which connectors compile against. -->
      <id>sdk-documentation</id>
      <activation><file><exists>${basedir}/../connector-parent</exists></file></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <executions>
              <execution><phase>verify</phase><goals><goal>jar-no-fork</goal></goals></execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <executions>
              <execution><phase>verify</phase><goals><goal>jar</goal></goals></execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Builds source and Javadoc jars for every module. ci/release activates it. -->
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <executions>
              <execution><phase>package</phase><goals><goal>jar-no-fork</goal></goals></execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <executions>
              <execution><phase>package</phase><goals><goal>jar</goal></goals></execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Runs Spotless and Error Prone on all code, and NullAway on main sources only. -->
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals><goal>check</goal></goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.bowyer</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.54.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
