<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.governor</groupId>
    <artifactId>governor-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>governor-bundle</artifactId>
  <packaging>pom</packaging>
  <description>Parent of the modules whose jar holds its libraries. It adds their notices, under META-INF/third-party.</description>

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
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
