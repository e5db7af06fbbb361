package io.governor.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.governor.acceptance.probe.ProbeServlet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds a web application out of test classes and text. */
public final class Webapp {
  private final Map<String, byte[]> files = new TreeMap<>();

  /** The application that most tests use: see {@link ProbeServlet}. */
  public static Webapp probe() {
    return new Webapp().classes(ProbeServlet.class);
  }

  /** The declaration of a filter on every path. */
  public static String filter(String name, String className) {
    return """
        <filter>
          <filter-name>%s</filter-name><filter-class>%s</filter-class>
          <async-supported>true</async-supported>
        </filter>
        <filter-mapping><filter-name>%1$s</filter-name><url-pattern>/*</url-pattern></filter-mapping>
        """
        .formatted(name, className);
  }

  /** Adds these classes, with their nested ones. */
  public Webapp classes(Class<?>... types) {
    for (Class<?> type : types) {
      String folder = "WEB-INF/classes/" + type.getPackageName().replace('.', '/') + "/";
      String name = type.getName().substring(type.getPackageName().length() + 1);
      try (Stream<Path> siblings =
          Files.list(Path.of(type.getResource(name + ".class").toURI()).getParent())) {
        for (Path file : siblings.toList()) {
          String fileName = file.getFileName().toString();
          if (fileName.equals(name + ".class") || fileName.startsWith(name + "$")) {
            files.put(folder + fileName, Files.readAllBytes(file));
          }
        }
      } catch (IOException | URISyntaxException e) {
        throw new IllegalStateException(e);
      }
    }
    return this;
  }

  public Webapp file(String path, String text) {
    files.put(path, text.getBytes(UTF_8));
    return this;
  }

  /** Lets these users log in to Tomcat, with the password "tea" and the role "member". */
  public Webapp members(String... users) {
    return file(
            "META-INF/context.xml",
            """
            <Context>
              <Realm className="org.apache.catalina.realm.MemoryRealm" pathname="classpath:/users.xml"/>
            </Context>
            """)
        .file(
            "WEB-INF/classes/users.xml",
            Stream.of(users)
                .map("<user username='%s' password='tea' roles='member'/>"::formatted)
                .collect(joining("", "<tomcat-users>", "</tomcat-users>")));
  }

  /** Adds a {@code web.xml} with these declarations. */
  public Webapp declaring(String... declarations) {
    return file(
        "WEB-INF/web.xml",
        "<web-app xmlns='http://xmlns.jcp.org/xml/ns/javaee' version='4.0'>%s</web-app>"
            .formatted(String.join("\n", declarations)));
  }

  public Webapp library(Path jar) {
    try {
      files.put("WEB-INF/lib/" + jar.getFileName(), Files.readAllBytes(jar));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path writeFolder(Path folder) {
    try {
      Files.createDirectories(folder);
      for (var file : files.entrySet()) {
        Path target = folder.resolve(file.getKey());
        Files.createDirectories(target.getParent());
        Files.write(target, file.getValue());
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path writeWar(Path war) {
    try (var zip = new ZipOutputStream(Files.newOutputStream(war))) {
      for (var file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
      return war;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
