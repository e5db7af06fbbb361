package io.governor.server;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Sources;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import io.governor.testing.Certificate;
import io.governor.testing.Project;
import io.governor.tomcat.GovernedConnector;
import io.governor.tomcat.TomcatHost;
import io.governor.tomcat.budget.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/conf.md, the docs' samples and those in conf/ in step with what the code reads. */
class ConfReferenceTest {
  /** The code declares a block's keys as it reads the block, so this has one of each. */
  private static final String EVERY_BLOCK =
      """
      server.tls { certificate = "cert.pem", key = "key.pem" }
      apps = [{ war = "shop.war" }]
      groups.GROUP { key = account, values = [ana] }
      databases.NAME.url = "jdbc:h2:mem:"
      bulkheads.OTHER.max = 1
      limits.NAME { rate = "1/s", for.GROUP.rate = "2/s", count.status = 401, key = address, ban { after = "1/s", for = 1s } }
      gates.NAME.captcha = off
      queues.NAME.database = NAME
      routes = [{ match = "/", gate = NAME, cache {}, fallback {} }]
      """;

  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([\\w.\\[\\]-]+)`( ↻)? \\|");
  private static final Pattern BLOCK = Pattern.compile("(?s)```hocon\\R(.*?)```");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?:\\?\\w*SECRET|[A-Z_]+)}");
  private static final Pattern FILE =
      Pattern.compile(
          "\\b(include|(?:war|file|folder|users|access-log|certificate|trust|key(?= *= *\"[^\"]*\\.(?:pem|key)\")) *=) *\"([^\"]+)\"");

  @TempDir static Path folder;
  private static Certificate certificate;

  @BeforeAll
  static void makeACertificate() {
    certificate = Certificate.createIn(folder);
  }

  @Test
  void theReferenceHasEveryKeyThatTheCodeReadsAndNoOther() throws IOException {
    Set<String> declared = check(write(EVERY_BLOCK)).declaredKeys();

    assertThat(rows().keySet())
        .containsExactlyInAnyOrderElementsOf(
            declared.stream()
                .filter(key -> declared.stream().noneMatch(other -> other.startsWith(key + ".")))
                .map(key -> key.replaceFirst("^(\\w+)\\.(OTHER|GROUP)\\.", "$1.NAME."))
                .toList());
  }

  @Test
  void theReferenceMarksTheKeysThatNeedARestart() throws IOException {
    var host = new TomcatHost(new GovernedConnector(), Machine.current());
    rows()
        .forEach(
            (key, marked) -> {
              // A reload compares a list as a whole, and the values that are passed on one by one.
              String compared =
                  key.replaceFirst("^(apps|routes)\\..*", "$1")
                      .replaceFirst("\\.(hikari|connector)$", "$0.any");
              assertThat(Conf.isReadAtStart(compared) || host.needsRestartFor(compared))
                  .as(key)
                  .isEqualTo(marked);
            });
  }

  @TestFactory
  List<DynamicTest> everySampleInTheDocsIsAValidConf() throws IOException {
    var pages = new ArrayList<>(filesIn("docs", ".md"));
    pages.addAll(filesIn(".", "README.md"));
    var tests = new ArrayList<DynamicTest>();
    for (Path page : pages) {
      for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
        String where = page.getFileName() + ":\n" + block.group(1);
        tests.add(
            dynamicTest(
                page.getFileName().toString(),
                () ->
                    assertThatCode(() -> check(write(block.group(1))))
                        .as(where)
                        .doesNotThrowAnyException()));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  /** Here only the applications are stood in for, since they are built later. */
  @Test
  void everySampleInConfIsValid(@TempDir Path copy) throws IOException {
    for (Path file : filesIn("conf", "")) {
      String text = Files.readString(file).replaceAll("war *= *\"[^\"]+\"", "war = \".\"");
      Files.writeString(copy.resolve(file.getFileName()), withVariablesSet(text));
    }
    assertThat(filesIn("conf", ".conf"))
        .isNotEmpty()
        .allSatisfy(file -> check(copy.resolve(file.getFileName())));
  }

  /** All that {@code check} does, but for asking the databases. */
  private static Sources check(Path file) {
    var sources = new Sources(file);
    Conf conf = Conf.read(ConfFile.read(sources), Map.of(), false);
    new Launch(ConfSource.file(file), conf, List.of(), false).check(conf);
    new TomcatHost(new GovernedConnector(), Machine.current()).fit(conf);
    return sources;
  }

  /** Each key of the reference, and whether it is marked as needing a restart. */
  private static Map<String, Boolean> rows() throws IOException {
    return ROW.matcher(Files.readString(Project.root().resolve("docs/conf.md")))
        .results()
        .collect(toMap(row -> row.group(1).replace("[]", ""), row -> row.group(2) != null));
  }

  /** Writes a sample, with a stand-in beside it for each file that it names. */
  private static Path write(String sample) throws IOException {
    Path home = Files.createTempDirectory(folder, "sample");
    for (MatchResult named : FILE.matcher(sample).results().toList()) {
      Path standIn = home.resolve(standInFor(named));
      switch (named.group(1).replaceFirst(" *=", "")) {
        case "war", "folder" -> Files.createDirectories(standIn);
        case "certificate", "trust" -> copy(certificate.file(), standIn);
        case "key" -> copy(certificate.keyFile(), standIn);
        default -> Files.writeString(standIn, "");
      }
    }
    String text = FILE.matcher(sample).replaceAll(named -> "$1 \"" + standInFor(named) + "\"");
    return Files.writeString(home.resolve("sample.conf"), withVariablesSet(text));
  }

  private static String standInFor(MatchResult named) {
    return "a-" + named.group(2).replaceAll("[^\\w.]", "-");
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
  }

  private static String withVariablesSet(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            variable ->
                variable.group().contains("REDIS")
                    ? "\"rediss://localhost\""
                    : "abcdefghijklmnopqrstuvwxyz0123456789");
  }

  private static List<Path> filesIn(String name, String ending) throws IOException {
    try (Stream<Path> files = Files.list(Project.root().resolve(name))) {
      return files
          .filter(file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
          .sorted()
          .toList();
    }
  }
}
