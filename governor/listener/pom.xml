<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.governor</groupId>
    <artifactId>governor-bundle</artifactId>
    <version>0.1.0</version>
    <relativePath>../dev/bundle/pom.xml</relativePath>
  </parent>
  <artifactId>governor-listener</artifactId>
  <description>Governor for a Tomcat's lib folder, as one jar for each of Tomcat 9, 10.1 and 11.</description>

  <properties>
    <jakarta.jar>${project.build.directory}/governor-tomcat11-all.jar</jakarta.jar>
    <javax.jar>${project.build.directory}/governor-tomcat9-all.jar</javax.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.governor</groupId>
      <artifactId>governor-filter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.governor</groupId>
      <artifactId>governor-tomcat10</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>relocated</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${jakarta.jar}</outputFile>
              <relocations combine.children="append">
                <relocation><pattern>com.zaxxer.</pattern><shadedPattern>io.governor.shaded.com.zaxxer.</shadedPattern></relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>javax</id>
            <phase>package</phase>
            <goals>
              <goal>java</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <!-- One jar serves Tomcat 10.1 and 11, and each line finds it under its own number. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy file="${jakarta.jar}" tofile="${project.build.directory}/governor-tomcat10-all.jar"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
