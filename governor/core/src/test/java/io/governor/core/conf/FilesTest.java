package io.governor.core.conf;

import static io.governor.core.policy.Policies.mistakeIn;
import static io.governor.core.policy.Policies.save;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.client.Address;
import io.governor.core.policy.Policies;
import io.governor.core.policy.Policy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  private static final String GROUP = "groups.paid { key = \"header:K\", file = \"paid.txt\" }";

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void byteOrderMarkAndLineEndsChangeNothing(String end) {
    String conf = "\uFEFF# 限流" + end + "mode = dry-run" + end + end;
    assertThat(Policies.in(folder, conf).mode()).isEqualTo(Mode.DRY_RUN);
    assertThat(mistakeIn(folder, conf + "presure = auto")).startsWith("governor.conf:4: presure");
  }

  @Test
  void includeStartsAtTheFileThatNamesItAndAddsToLists() {
    save(folder, "more/a.conf", "deny += \"192.0.2.2\"\ninclude \"b\"");
    save(folder, "more/b.conf", "deny += \"192.0.2.3\"");
    Policy policy =
        Policies.in(folder, "clients { deny = [\"192.0.2.1\"]\n include \"more/a.conf\" }");
    assertThat(List.of("192.0.2.1", "192.0.2.2", "192.0.2.3"))
        .allMatch(address -> policy.clients().deny().contains(Address.parse(address)));
  }

  @Test
  void mistakeInAnIncludedFileNamesThatFile() {
    save(folder, "more.conf", "\nlimits.a.rate = fast");
    assertThat(mistakeIn(folder, "include \"more.conf\"")).startsWith("more.conf:2: limits.a.rate");
  }

  @Test
  void listThatAnIncludedFileSetsAgainIsAnError() {
    save(folder, "more.conf", "routes = []");
    assertThat(mistakeIn(folder, "\nroutes = []\ninclude \"more.conf\""))
        .startsWith("more.conf:1: routes: set twice, which would drop what is at governor.conf:2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"gone.conf\"", "file(\"gone.conf\")", "required(\"gone.conf\")"})
  void missingIncludeIsAnError(String what) {
    assertThat(mistakeIn(folder, "\n\u00a0include " + what))
        .isEqualTo("governor.conf:2: include: gone.conf does not exist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"url(\"file:more.conf\")", "classpath(\"more.conf\")"})
  void onlyFilesAreIncluded(String what) {
    assertThat(mistakeIn(folder, "include " + what)).endsWith("only files can be included");
  }

  @Test
  void namesKeepTheOrderInWhichTheyAreWritten() {
    save(folder, "more.conf", "bulkheads.a.max = 1");
    String conf = "\nbulkheads { z.max = 1, m.max = 1 }\ninclude \"more.conf\"";
    assertThat(Policies.in(folder, conf).bulkheads().keySet()).containsSubsequence("z", "m", "a");
  }

  @Test
  void listFileIsReadAsPeopleAndSpreadsheetsSaveIt() {
    save(
        folder,
        "paid.txt",
        "\uFEFF# keys\r\n  a1\t\r\n\r\nb2  # Ana\r\n\"c,3\"\r\nd4;;\r\n,,\r\ne#5\u00a0\r\nf 6");
    Setting file =
        ConfFile.parse("file = paid.txt", new Sources(folder.resolve("governor.conf")))
            .block("file")
            .require("file");
    var lines = new ArrayList<Setting>();
    file.file().forEachLine(lines::add);
    assertThat(lines)
        .map(line -> line.origin().line() + ":" + line.text())
        .containsExactly("2:a1", "4:b2", "5:c,3", "6:d4", "8:e#5", "9:f 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2,Ana", "hunter2\tAna", "hunter2; x", "\"hunter2"})
  void lineWithMoreThanOneValueIsAnErrorThatDoesNotQuoteIt(String line) {
    save(folder, "paid.txt", "a1\n" + line);
    assertThat(mistakeIn(folder, GROUP))
        .startsWith("paid.txt:2: groups.paid.file: expected one value a line")
        .doesNotContain("hunter2");
  }

  @Test
  void fileInAnotherEncodingIsAnError() throws IOException {
    Files.writeString(folder.resolve("paid.txt"), "a1\n", UTF_16LE);
    assertThat(mistakeIn(folder, GROUP)).endsWith("paid.txt is not UTF-8 text: save it as UTF-8");
  }

  @Test
  void streamIsReadLikeAFile() throws IOException {
    var sources = new Sources(Path.of("packed.conf"));
    Setting whole =
        ConfFile.read(new ByteArrayInputStream("\uFEFF\ra = 1".getBytes(UTF_8)), sources);
    assertThat(whole.block("a").require("a").origin()).hasToString("packed.conf:2");
    assertThatThrownBy(() -> ConfFile.read(new ByteArrayInputStream(new byte[] {-1}), sources))
        .hasMessageEndingWith("packed.conf is not UTF-8 text: save it as UTF-8");
  }

  @Test
  void fileThatIsTooLargeIsRefused() throws IOException {
    try (var file = new RandomAccessFile(folder.resolve("paid.txt").toFile(), "rw")) {
      file.setLength((16 << 20) + 1);
    }
    assertThat(mistakeIn(folder, GROUP)).endsWith("paid.txt is larger than 16 MiB");
  }

  @Test
  void confThatIncludesItselfIsRefused() {
    assertThat(mistakeIn(folder, "include \"governor.conf\"")).endsWith("nested more than 8 deep");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a {", "a = [", "a.", "a = [{"})
  void deepNestingIsRefused(String level) {
    assertThat(mistakeIn(level.repeat(100_000) + "a = 1"))
        .isEqualTo("governor.conf:1: nested more than 32 deep");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a%2$d = ${a%1$d}${a%1$d}",
        "a%1$d = [${a%2$d}, ${a%2$d}]",
        "a0 = ${a0}${a0}",
        "a%2$d { x = ${a%1$d}, y = ${a%1$d} }"
      })
  void substitutionsThatDoubleAgainAndAgainAreRefused(String line) {
    var conf = new StringBuilder("a0 = x\n");
    for (int i = 0; i < 40; i++) {
      conf.append(line.formatted(i, i + 1)).append('\n');
    }
    assertThat(mistakeIn(conf.toString()))
        .contains("substitutions copy more than 4000000 characters");
  }

  @Test
  void listThatBuildsOnItselfLineAfterLineIsNotTakenForDoubling() {
    String conf =
        "clients.deny = []\n" + "clients.deny = [\"192.0.2.1\"] ${clients.deny}\n".repeat(50);
    assertThat(Policies.of(conf).clients().deny().contains(Address.parse("192.0.2.1"))).isTrue();
  }

  @Test
  void listTakesTwoHundredAdditionsAndNoMore() {
    String line = "clients.deny += \"192.0.2.1\"\n";
    assertThat(Policies.of(line.repeat(200)).clients().deny().contains(Address.parse("192.0.2.1")))
        .isTrue();
    assertThat(mistakeIn(line.repeat(5000)))
        .startsWith("governor.conf:201: clients.deny: added to more than 200 times");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", " ", "\\\"", "x"})
  void hugeValueGetsAShortAnswer(String unit) {
    String huge = "\"1" + unit.repeat(50_000) + "x";
    assertThat(List.of("limits.a.rate = %s\"", "bulkheads.a.max = %s\"", "%s\" = 1", "mode = %s"))
        .allSatisfy(conf -> assertThat(mistakeIn(conf.formatted(huge))).hasSizeLessThan(2100));
  }
}
