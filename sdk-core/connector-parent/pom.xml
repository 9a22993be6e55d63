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

  <artifactId>bowyer-connector-parent</artifactId>
  <packaging>pom</packaging>
  <name>Bowyer connector parent</name>
  <description>
    Builds a connector into one jar for --jars. A connector sets bowyer.package to its Java package.
    If it has native/Cargo.toml, it also sets bowyer.format to its format's name, and Cargo runs too.
    Tests named *IT run against the packaged jar.
  </description>

  <properties>
    <bowyer.rust.directory>${project.build.directory}/bowyer-rust</bowyer.rust.directory>
    <bowyer.rust.staging>${project.build.directory}/bowyer-rust-staging</bowyer.rust.staging>
    <bowyer.dist.staging>${project.build.directory}/dist-staging</bowyer.dist.staging>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bowyer</groupId>
      <artifactId>bowyer-sdk</artifactId>
      <!-- It is inside the jar, so the packages option of spark-submit must not fetch it. -->
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.9.1</version>
        <inherited>false</inherited>
        <executions>
          <execution>
            <!-- The script is released with this POM, so that a connector has one version of both. -->
            <id>attach-dist-script</id>
            <goals><goal>attach-artifact</goal></goals>
            <configuration>
              <artifacts>
                <artifact><file>src/dist.sh</file><type>sh</type><classifier>dist</classifier></artifact>
              </artifacts>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <!--
                A connector outside Bowyer's repository binds this to the phase initialize.
                It copies the jar of the Rust crate, which sync-bowyer-rust then unpacks.
              -->
              <id>unpack-bowyer-rust</id>
              <phase>none</phase>
              <goals><goal>copy</goal></goals>
              <configuration>
                <artifactItems>
                  <artifactItem>
                    <groupId>dev.bowyer</groupId>
                    <artifactId>bowyer-sdk</artifactId>
                    <version>${bowyer.version}</version>
                    <classifier>rust</classifier>
                    <overWrite>true</overWrite>
                    <outputDirectory>${bowyer.rust.staging}</outputDirectory>
                    <destFileName>crate.jar</destFileName>
                  </artifactItem>
                </artifactItems>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>connector</id>
      <activation><file><exists>${basedir}/src/main/java</exists></file></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <!-- Otherwise a second build would shade the shaded jar. -->
            <configuration><forceCreation>true</forceCreation></configuration>
          </plugin>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>shade</goal></goals>
              </execution>
            </executions>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <!-- Each jar has its own copy of the SDK, so that jars of different versions share a JVM. -->
                <relocation>
                  <pattern>dev.bowyer.sdk</pattern>
                  <shadedPattern>${bowyer.package}.shaded.bowyer</shadedPattern>
                </relocation>
                <!-- Arrow's own JNI library looks the excluded classes up by name. -->
                <relocation>
                  <pattern>org.apache.arrow.c.</pattern>
                  <shadedPattern>${bowyer.package}.shaded.arrow.c.</shadedPattern>
                  <excludes>
                    <exclude>org.apache.arrow.c.jni.*</exclude>
                    <exclude>org.apache.arrow.c.ArrayStreamExporter*</exclude>
                  </excludes>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <goals><goal>integration-test</goal><goal>verify</goal></goals>
              </execution>
            </executions>
            <configuration>
              <!-- The packaged jar must be self-contained. -->
              <classpathDependencyExcludes>
                <exclude>dev.bowyer:bowyer-sdk</exclude>
                <exclude>org.apache.arrow:arrow-c-data</exclude>
              </classpathDependencyExcludes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>rust-decoder</id>
      <activation><file><exists>${basedir}/native/Cargo.toml</exists></file></activation>
      <build>
        <plugins>
          <!-- Executions of one phase run in the order in which their plugins are declared. -->
          <plugin><artifactId>maven-dependency-plugin</artifactId></plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.2.0</version>
            <executions>
              <execution>
                <!--
                  Cargo detects changes by modification time, and every entry of a reproducible jar
                  has the same timestamp. So this compares contents: a file that differs is written
                  with the current time, an equal one is left untouched, and an obsolete one is deleted.
                -->
                <id>sync-bowyer-rust</id>
                <phase>initialize</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target xmlns:if="ant:if">
                    <available property="crate.staged" file="${bowyer.rust.staging}/crate.jar"/>
                    <sequential if:set="crate.staged">
                      <delete dir="${bowyer.rust.staging}/crate"/>
                      <unzip src="${bowyer.rust.staging}/crate.jar" dest="${bowyer.rust.staging}/crate"/>
                      <mkdir dir="${bowyer.rust.directory}"/>
                      <delete includeemptydirs="true">
                        <fileset dir="${bowyer.rust.directory}">
                          <present present="srconly" targetdir="${bowyer.rust.staging}/crate"/>
                        </fileset>
                      </delete>
                      <copy todir="${bowyer.rust.directory}" overwrite="true" preservelastmodified="false">
                        <fileset dir="${bowyer.rust.staging}/crate">
                          <different targetdir="${bowyer.rust.directory}" ignoreFileTimes="true"/>
                        </fileset>
                      </copy>
                      <delete dir="${bowyer.rust.staging}"/>
                    </sequential>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.questdb</groupId>
            <artifactId>rust-maven-plugin</artifactId>
            <configuration>
              <path>native</path>
              <release>true</release>
            </configuration>
            <executions>
              <execution>
                <id>cargo-build</id>
                <goals><goal>build</goal></goals>
                <configuration>
                  <copyTo>${project.build.outputDirectory}/META-INF/bowyer/${bowyer.format}</copyTo>
                  <copyWithPlatformDir>true</copyWithPlatformDir>
                </configuration>
              </execution>
              <execution>
                <id>cargo-test</id>
                <goals><goal>test</goal></goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!--
        Builds target/dist: the jar with third-party notices and, for a Rust decoder, with the
        libraries and beside the wheels for Linux x86-64 and AArch64. Use -Pdist. In a build
        of several modules, the property bowyer.dist activates it in the connectors only.
      -->
      <id>dist</id>
      <activation>
        <property><name>bowyer.dist</name></property>
        <file><exists>${basedir}/src/main/java</exists></file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>copy-dist-script</id>
                <phase>prepare-package</phase>
                <goals><goal>copy</goal></goals>
                <configuration>
                  <artifactItems>
                    <artifactItem>
                      <groupId>dev.bowyer</groupId>
                      <artifactId>bowyer-connector-parent</artifactId>
                      <version>${bowyer.version}</version>
                      <type>sh</type>
                      <classifier>dist</classifier>
                      <overWrite>true</overWrite>
                      <outputDirectory>${bowyer.dist.staging}</outputDirectory>
                      <destFileName>dist.sh</destFileName>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
              <execution>
                <id>copy-bundled-jars</id>
                <phase>prepare-package</phase>
                <goals><goal>copy-dependencies</goal></goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputDirectory>${bowyer.dist.staging}/jars</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>license-maven-plugin</artifactId>
            <version>2.11.1</version>
            <executions>
              <execution>
                <id>list-bundled-licenses</id>
                <phase>prepare-package</phase>
                <goals><goal>add-third-party</goal></goals>
                <configuration>
                  <includedScopes>compile,runtime</includedScopes>
                  <outputDirectory>${bowyer.dist.staging}</outputDirectory>
                  <force>true</force>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.8.1</version>
            <executions>
              <execution>
                <!-- It runs after the Shade plugin, so the *IT tests run against the final jar. -->
                <id>build-dist</id>
                <phase>package</phase>
                <goals><goal>exec</goal></goals>
                <configuration>
                  <executable>bash</executable>
                  <arguments>
                    <argument>${bowyer.dist.staging}/dist.sh</argument>
                    <argument>${project.build.directory}/${project.build.finalName}.jar</argument>
                    <argument>${bowyer.dist.staging}</argument>
                    <argument>${project.build.directory}/dist</argument>
                    <argument>--format=${bowyer.format}</argument>
                  </arguments>
                  <environmentVariables>
                    <JAVA_HOME>${java.home}</JAVA_HOME>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
