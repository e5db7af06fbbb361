package io.governor.core.pool;

import io.governor.core.conf.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adjusts the URL of an H2 or SQLite file before its driver gets it. */
final class EmbeddedFile {
  private static final Pattern RELATIVE =
      Pattern.compile("^(?:(jdbc:h2:)(?:file:)?|(jdbc:sqlite:))(?=\\.\\.?/)");
  private static final Pattern SQLITE_FILE = Pattern.compile("jdbc:sqlite:(?!:|file:)([^?]+)");
  private static final Pattern H2_FILE = Pattern.compile("jdbc:h2:(?!mem:|tcp:|ssl:)");
  private static final Pattern H2_EXIT_SETTING =
      Pattern.compile("(?i);(dataSource\\.)?(DB_CLOSE_ON_EXIT|AUTO_SERVER)\\b");

  private EmbeddedFile() {}

  /** The URL to connect to. That of a database server is left as it is. */
  static String resolve(Setting url, Set<String> hikariKeys) {
    String resolved = besideConf(url);
    sqliteFile(resolved)
        .filter(Files::notExists)
        .ifPresent(file -> checkLeavesNoDataBehind(url, file));
    return withSafeExit(resolved, hikariKeys);
  }

  /** SQLite makes its file, but not the folder. */
  static void makeFolder(String url) {
    Path folder = sqliteFile(url).map(Path::getParent).orElse(null);
    try {
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException("cannot make the folder " + folder + ": " + e));
    }
  }

  /** A driver starts a relative path at the working directory, and a conf at its own folder. */
  private static String besideConf(Setting url) {
    String folder = url.folder().toString().replace('\\', '/') + "/";
    return RELATIVE.matcher(url.text()).replaceFirst("$1$2" + Matcher.quoteReplacement(folder));
  }

  /**
   * Refuses to start an empty database while an earlier one has the data, since nobody would
   * notice.
   */
  private static void checkLeavesNoDataBehind(Setting url, Path newFile) {
    String stem = newFile.toString().replaceFirst("\\.\\w+$", "");
    if (Files.exists(Path.of(stem + ".mv.db"))) {
      throw url.mistake(
          "this would start an empty SQLite database beside the H2 database %1$s.mv.db. To go on with that data, write url = \"jdbc:h2:%1$s;WRITE_DELAY=0;LOCK_TIMEOUT=10000\". To start anew, move that file away"
              .formatted(stem));
    }
    Path here = sqliteFile(url.text()).orElseThrow();
    if (Files.exists(here)) {
      throw url.mistake(
          "this path starts at the conf's folder, so it would start an empty database at %s. To go on with %s, write that path"
              .formatted(newFile, here));
    }
  }

  private static Optional<Path> sqliteFile(String url) {
    Matcher file = SQLITE_FILE.matcher(url);
    return file.lookingAt()
        ? Optional.of(Path.of(file.group(1)).toAbsolutePath().normalize())
        : Optional.empty();
  }

  /**
   * H2's own exit hook would close a file under the requests and batches that are still ending. So
   * the hook is turned off. Then nothing would write the commits that H2 delays, so the delay is
   * set to zero. With {@code AUTO_SERVER}, H2 insists on that hook.
   */
  private static String withSafeExit(String url, Set<String> hikariKeys) {
    String settings = url + ";" + String.join(";", hikariKeys);
    if (!H2_FILE.matcher(url).lookingAt() || H2_EXIT_SETTING.matcher(settings).find()) {
      return url;
    }
    boolean delayChosen = settings.toUpperCase(Locale.ROOT).contains("WRITE_DELAY");
    return url + ";DB_CLOSE_ON_EXIT=FALSE" + (delayChosen ? "" : ";WRITE_DELAY=0");
  }
}
