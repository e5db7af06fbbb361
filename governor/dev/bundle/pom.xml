<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.governor</groupId>
    <artifactId>governor-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>
  <artifactId>governor-bundle</artifactId>
  <packaging>pom</packaging>
  <description>Parent of the modules whose jar holds its libraries. It relocates them, and adds their notices under META-INF/third-party.</description>

  <properties>
    <notices>${project.build.directory}/notices</notices>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <!-- A list of every library with its licence, since some jars hold no text of it. -->
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>license-maven-plugin</artifactId>
          <version>2.7.1</version>
          <executions>
            <execution>
              <id>notices</id>
              <phase>prepare-package</phase>
              <goals>
                <goal>add-third-party</goal>
              </goals>
              <configuration>
                <excludedScopes>test,provided</excludedScopes>
                <excludedGroups>io\.governor</excludedGroups>
                <outputDirectory>${notices}/META-INF/third-party</outputDirectory>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <!-- Each library's own files, in a folder for each: in one place they would overwrite each other. -->
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <id>notices</id>
              <phase>prepare-package</phase>
              <goals>
                <goal>unpack-dependencies</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <excludeGroupIds>io.governor</excludeGroupIds>
                <includes>META-INF/*LICENSE*,META-INF/*NOTICE*,META-INF/licenses/**,LICENSE*,NOTICE*,about.html</includes>
                <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
                <stripVersion>true</stripVersion>
                <stripType>true</stripType>
                <outputDirectory>${notices}/META-INF/third-party</outputDirectory>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <executions>
            <execution>
              <id>notices</id>
              <goals>
                <goal>jar</goal>
              </goals>
              <configuration>
                <classesDirectory>${notices}</classesDirectory>
                <classifier>notices</classifier>
                <archive>
                  <addMavenDescriptor>false</addMavenDescriptor>
                </archive>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <configuration>
            <extraJars>
              <extraJar>${project.build.directory}/${project.build.finalName}-notices.jar</extraJar>
            </extraJars>
          </configuration>
          <executions>
            <!-- For a jar that runs beside an application's libraries. A module that wants it adds the goal. -->
            <execution>
              <id>relocated</id>
              <configuration>
                <!-- Only the classes that Governor's own can reach are kept. -->
                <minimizeJar>true</minimizeJar>
                <artifactSet>
                  <excludes>
                    <!-- For Jedis's JSON and search commands, which Governor does not send. -->
                    <exclude>com.google.code.gson</exclude>
                    <exclude>org.json</exclude>
                    <!-- The protobuf format, which is never written. A container scans every class at each start. -->
                    <exclude>io.prometheus:prometheus-metrics-exposition-formats</exclude>
                    <!-- Annotations, which nothing needs at run time. -->
                    <exclude>org.jspecify</exclude>
                    <exclude>com.google.errorprone</exclude>
                  </excludes>
                </artifactSet>
                <filters>
                  <filter>
                    <artifact>io.governor:*</artifact>
                    <includes>
                      <include>**</include>
                    </includes>
                  </filter>
                  <!--
                    Caffeine loads a class by name for each combination of a cache's options. These are
                    the ones for strong keys and values, and for weak keys alone. ImportsTest allows no others.
                  -->
                  <filter>
                    <artifact>com.github.ben-manes.caffeine:caffeine</artifact>
                    <excludeDefaults>false</excludeDefaults>
                    <includes>
                      <include>**/cache/SS</include>
                      <include>**/cache/SSA*</include>
                      <include>**/cache/SSM*</include>
                      <include>**/cache/SSW*</include>
                      <include>**/cache/PS*</include>
                      <include>**/cache/WS</include>
                      <include>**/cache/FS</include>
                    </includes>
                  </filter>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>*</exclude>
                      <exclude>META-INF/*</exclude>
                      <exclude>META-INF/maven/**</exclude>
                      <exclude>META-INF/native-image/**</exclude>
                      <exclude>META-INF/proguard/**</exclude>
                      <exclude>META-INF/versions/**</exclude>
                      <!-- An application's own libraries would load these. -->
                      <exclude>META-INF/services/io.micrometer.context.*</exclude>
                    </excludes>
                  </filter>
                </filters>
                <relocations>
                  <relocation><pattern>com.dynatrace.</pattern><shadedPattern>io.governor.shaded.com.dynatrace.</shadedPattern></relocation>
                  <relocation><pattern>com.fasterxml.</pattern><shadedPattern>io.governor.shaded.com.fasterxml.</shadedPattern></relocation>
                  <relocation><pattern>com.github.benmanes.</pattern><shadedPattern>io.governor.shaded.com.github.benmanes.</shadedPattern></relocation>
                  <relocation><pattern>com.typesafe.</pattern><shadedPattern>io.governor.shaded.com.typesafe.</shadedPattern></relocation>
                  <relocation><pattern>io.micrometer.</pattern><shadedPattern>io.governor.shaded.io.micrometer.</shadedPattern></relocation>
                  <relocation><pattern>io.prometheus.</pattern><shadedPattern>io.governor.shaded.io.prometheus.</shadedPattern></relocation>
                  <relocation><pattern>org.HdrHistogram.</pattern><shadedPattern>io.governor.shaded.org.HdrHistogram.</shadedPattern></relocation>
                  <relocation><pattern>org.LatencyUtils.</pattern><shadedPattern>io.governor.shaded.org.LatencyUtils.</shadedPattern></relocation>
                  <relocation><pattern>org.apache.commons.</pattern><shadedPattern>io.governor.shaded.org.apache.commons.</shadedPattern></relocation>
                  <relocation><pattern>org.objectweb.</pattern><shadedPattern>io.governor.shaded.org.objectweb.</shadedPattern></relocation>
                  <relocation><pattern>org.slf4j.</pattern><shadedPattern>io.governor.shaded.org.slf4j.</shadedPattern></relocation>
                  <relocation><pattern>redis.clients.</pattern><shadedPattern>io.governor.shaded.redis.clients.</shadedPattern></relocation>
                </relocations>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                    <manifestEntries>
                      <Implementation-Version>${project.version}</Implementation-Version>
                    </manifestEntries>
                  </transformer>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <!-- Makes a javax.jar of a jakarta.jar. A module that wants it names both, and adds the goal. -->
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <executions>
            <execution>
              <id>javax</id>
              <configuration>
                <mainClass>org.apache.tomcat.jakartaee.MigrationCLI</mainClass>
                <includePluginDependencies>true</includePluginDependencies>
                <includeProjectDependencies>false</includeProjectDependencies>
                <arguments>
                  <argument>-logLevel=WARNING</argument>
                  <argument>-profile=JEE8</argument>
                  <argument>${jakarta.jar}</argument>
                  <argument>${javax.jar}</argument>
                </arguments>
              </configuration>
            </execution>
          </executions>
          <dependencies>
            <dependency>
              <groupId>org.apache.tomcat</groupId>
              <artifactId>jakartaee-migration</artifactId>
              <version>1.0.12</version>
            </dependency>
          </dependencies>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
