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
  <artifactId>governor-tomcat10</artifactId>
  <description>The part of the connector that must be compiled against Tomcat 10.1.</description>

  <dependencies>
    <dependency>
      <groupId>io.governor</groupId>
      <artifactId>governor-tomcat</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>${tomcat10.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
