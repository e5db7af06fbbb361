<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.governor</groupId>
    <artifactId>governor-bundle</artifactId>
    <version>0.1.0</version>
    <relativePath>../bundle/pom.xml</relativePath>
  </parent>
  <artifactId>governor-filter</artifactId>
  <description>Governor as a servlet filter, for any container.</description>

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
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/governor-filter-all.jar</outputFile>
              <artifactSet>
                <excludes>
                  <!-- The protobuf format, which is never written. A container scans every class at each start. -->
                  <exclude>io.prometheus:prometheus-metrics-exposition-formats</exclude>
                  <!-- Annotations, which nothing needs at run time. -->
                  <exclude>org.jspecify</exclude>
                  <exclude>com.google.errorprone</exclude>
                </excludes>
              </artifactSet>
              <filters>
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
                <relocation><pattern>com.google.</pattern><shadedPattern>io.governor.shaded.com.google.</shadedPattern></relocation>
                <relocation><pattern>com.typesafe.</pattern><shadedPattern>io.governor.shaded.com.typesafe.</shadedPattern></relocation>
                <relocation><pattern>com.zaxxer.</pattern><shadedPattern>io.governor.shaded.com.zaxxer.</shadedPattern></relocation>
                <relocation><pattern>inet.ipaddr.</pattern><shadedPattern>io.governor.shaded.inet.ipaddr.</shadedPattern></relocation>
                <relocation><pattern>io.micrometer.</pattern><shadedPattern>io.governor.shaded.io.micrometer.</shadedPattern></relocation>
                <relocation><pattern>io.prometheus.</pattern><shadedPattern>io.governor.shaded.io.prometheus.</shadedPattern></relocation>
                <relocation><pattern>org.HdrHistogram.</pattern><shadedPattern>io.governor.shaded.org.HdrHistogram.</shadedPattern></relocation>
                <relocation><pattern>org.LatencyUtils.</pattern><shadedPattern>io.governor.shaded.org.LatencyUtils.</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.</pattern><shadedPattern>io.governor.shaded.org.apache.commons.</shadedPattern></relocation>
                <relocation><pattern>org.json.</pattern><shadedPattern>io.governor.shaded.org.json.</shadedPattern></relocation>
                <relocation><pattern>org.slf4j.</pattern><shadedPattern>io.governor.shaded.org.slf4j.</shadedPattern></relocation>
                <relocation><pattern>redis.clients.</pattern><shadedPattern>io.governor.shaded.redis.clients.</shadedPattern></relocation>
              </relocations>
              <!-- Only the bundled jars install themselves. The launcher and the starter use the plain one. -->
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <file>${project.basedir}/src/bundle/initializer</file>
                  <resource>META-INF/services/jakarta.servlet.ServletContainerInitializer</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <file>${project.basedir}/src/bundle/web-fragment.xml</file>
                  <resource>META-INF/web-fragment.xml</resource>
                </transformer>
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
            <configuration>
              <mainClass>org.apache.tomcat.jakartaee.MigrationCLI</mainClass>
              <includePluginDependencies>true</includePluginDependencies>
              <includeProjectDependencies>false</includeProjectDependencies>
              <arguments>
                <argument>-logLevel=WARNING</argument>
                <argument>-profile=JEE8</argument>
                <argument>${project.build.directory}/governor-filter-all.jar</argument>
                <argument>${project.build.directory}/governor-filter-javax.jar</argument>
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
  </build>
</project>
