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
  <artifactId>governor-filter</artifactId>
  <description>Governor as a servlet filter, for any container.</description>

  <properties>
    <jakarta.jar>${project.build.directory}/governor-filter-all.jar</jakarta.jar>
    <javax.jar>${project.build.directory}/governor-filter-javax.jar</javax.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.governor</groupId>
      <artifactId>governor-servlet</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- For the bundled jars alone: java.util.logging is the one log that every container has. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <sourceFileIncludes>
            <include>io/governor/filter/AccountFilter.java</include>
            <include>io/governor/filter/GovernorFilter.java</include>
            <include>io/governor/filter/GovernorListener.java</include>
          </sourceFileIncludes>
        </configuration>
      </plugin>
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
              <!-- Only the bundled jars install themselves. The launcher and the starter use the plain one. -->
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <file>${project.basedir}/src/bundle/initializer</file>
                  <resource>META-INF/services/jakarta.servlet.ServletContainerInitializer</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <file>${project.basedir}/src/bundle/web-fragment.xml</file>
                  <resource>META-INF/web-fragment.xml</resource>
                </transformer>
              </transformers>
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
    </plugins>
  </build>
</project>
