package io.governor.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.tomcat.jakartaee.EESpecProfiles;
import org.apache.tomcat.jakartaee.Migration;

/** Recognises an application written for {@code javax.servlet}, and converts a copy of it. */
final class LegacyApp {
  private static final Pattern OWN_CODE = Pattern.compile(".*\\.(class|jsp|jspf|jspx|tag|tagx)");

  /** In a library, the classes that are likely to name the servlet API. */
  private static final Pattern WEB_CLASS =
      Pattern.compile(".*(Servlet|Filter|Listener|Initializer|Tag|Endpoint)\\.class");

  private LegacyApp() {}

  /**
   * The namespace of web.xml is no guide, since applications keep an old one for decades. So its
   * own code decides, or else its libraries, by majority, since many of them serve both APIs.
   */
  static boolean isLegacy(Path folder) throws IOException {
    List<Path> files = filesIn(folder);
    long javaxScore = 0;
    for (Path file : files) {
      if (OWN_CODE.matcher(file.toString()).matches()) {
        javaxScore += javaxScoreOf(Files.readAllBytes(file));
      }
    }
    if (javaxScore == 0) {
      javaxScore =
          files.parallelStream().filter(LegacyApp::isJar).mapToLong(LegacyApp::javaxScoreOf).sum();
    }
    return javaxScore > 0;
  }

  /**
   * Writes the converted application into a new folder, as Tomcat's {@code legacyAppBase} would.
   */
  static void convert(Path folder, Path converted) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path each : all.filter(Files::isDirectory).toList()) {
        Files.createDirectories(converted.resolve(folder.relativize(each)));
      }
    }
    filesIn(folder).parallelStream()
        .forEach(file -> convertFile(file, converted.resolve(folder.relativize(file))));
  }

  private static void convertFile(Path file, Path converted) {
    try {
      // Rewriting a jar takes ten times as long as reading it, and most need none.
      if (isJar(file) && scoreOf(file, name -> true, LegacyApp::namesOldApi) == 0) {
        Files.copy(file, converted);
        return;
      }
      var migration = new Migration();
      migration.setEESpecProfile(EESpecProfiles.TOMCAT);
      migration.setSource(file.toFile());
      migration.setDestination(converted.toFile());
      migration.execute();
    } catch (IOException e) {
      throw new UncheckedIOException(file.getFileName() + ": " + e.getMessage(), e);
    }
  }

  /** Above zero if more of the jar is written for javax than for jakarta. */
  private static long javaxScoreOf(Path jar) {
    return scoreOf(jar, WEB_CLASS.asMatchPredicate(), LegacyApp::javaxScoreOf);
  }

  private static int javaxScoreOf(byte[] content) {
    String text = new String(content, ISO_8859_1);
    return Boolean.compare(namesWebApi(text, "javax"), namesWebApi(text, "jakarta"));
  }

  private static boolean namesWebApi(String text, String root) {
    return Stream.of("/servlet/", "/websocket/", ".servlet.")
        .anyMatch(p -> text.contains(root + p));
  }

  private static int namesOldApi(byte[] content) {
    String text = new String(content, ISO_8859_1);
    var matcher = EESpecProfiles.TOMCAT.getPattern().matcher(text);
    for (int at = text.indexOf("javax"); at >= 0; at = text.indexOf("javax", at + 1)) {
      if (matcher.region(at, text.length()).lookingAt()) {
        return 1;
      }
    }
    return 0;
  }

  /** The sum of a score over a jar's entries. A file that is no jar is left for Tomcat to judge. */
  private static long scoreOf(Path jar, Predicate<String> wanted, ToIntFunction<byte[]> score) {
    try (var zip = new ZipFile(jar.toFile())) {
      long sum = 0;
      for (ZipEntry entry : zip.stream().filter(e -> wanted.test(e.getName())).toList()) {
        try (InputStream in = zip.getInputStream(entry)) {
          sum += score.applyAsInt(in.readAllBytes());
        }
      }
      return sum;
    } catch (ZipException notAJar) {
      return 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isJar(Path file) {
    return file.toString().endsWith(".jar");
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
