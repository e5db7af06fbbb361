package io.governor.server.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.Rate;
import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
  private static final String TWO_A_MINUTE =
      """
      limits.each { key = address, rate = "2/min", algorithm = fixed-window, mode = dry-run }
      routes = [{ match = "/health", exempt = true }, { match = "/*", limits = [each] }]
      """;

  @TempDir Path folder;

  @Test
  void tellsHowManyAndWhomOnTheLogsClock() throws IOException {
    String log =
        line("192.0.2.1", 0, "/").repeat(5)
            + line("192.0.2.2", 0, "/").repeat(2)
            + line("192.0.2.2", 59, "/")
            + line("192.0.2.2", 61, "/")
            + line("192.0.2.3", 61, "/health").repeat(9)
            + line("192.0.2.4", 61, "/").repeat(9)
            + line("192.0.2.5", 61, "/")
            + "\nnonsense\n";
    String lists = "clients { unlimited = [\"192.0.2.4\"], deny = [\"192.0.2.5\"] }";

    assertThat(replay(TWO_A_MINUTE + lists, log))
        .containsSubsequence(
            "28 requests from 2030-06-18T10:00:00Z to 2030-06-18T10:01:01Z; 5 would have been",
            "1 line could not be read: line 30 is not like",
            "clients.deny",
            "1  192.0.2.5",
            "limit each (",
            "g.conf:1): 2/min fixed-window, by address",
            "Refused 4 of 9 requests (44.44%). Clients refused: 2 of 2.",
            "3  192.0.2.1",
            "1  192.0.2.2",
            "To spare 99.9% of clients: rate = \"5/min\"");
  }

  @Test
  void namesTheGroupThatDenied() throws IOException {
    String group = "groups.barred { key = address, values = [\"192.0.2.5\"], deny = true }";

    assertThat(replay(TWO_A_MINUTE + group, line("192.0.2.5", 0, "/")))
        .containsSubsequence("groups.barred.deny", "1  192.0.2.5")
        .doesNotContain("clients.deny", "no host");
  }

  @Test
  void saysThatALogWithoutHostsMissesTheRoutesThatNameOne() throws IOException {
    String conf = TWO_A_MINUTE.replace("limits = [each]", "host = api.example, limits = [each]");

    assertThat(replay(conf, line("192.0.2.1", 0, "/")))
        .containsSubsequence("The log has no host", "No request came under it.");
  }

  @Test
  void tellsWhomABanWouldHaveKeptOut() throws IOException {
    String log =
        line("192.0.2.1", 0, "/").repeat(4)
            + line("192.0.2.1", 70, "/health").repeat(3)
            + line("192.0.2.1", 200, "/");

    assertThat(replay(TWO_A_MINUTE + "limits.each.ban { after = \"2/min\", for = 2min }", log))
        .containsSubsequence(
            "5 would have been refused",
            "a ban by address for 2min after 2/min refusals",
            "Refused 3 of 8 requests",
            "3  192.0.2.1");
  }

  @Test
  void suggestedRateHasRoomForWhatABanKeptOut() throws IOException {
    String conf = TWO_A_MINUTE + "limits.each.ban { after = \"2/min\", for = 1h }";

    assertThat(replay(conf, line("192.0.2.1", 0, "/").repeat(7))).contains("rate = \"7/min\"");
  }

  @Test
  void limitThatOnlyTheBannedCameUnderIsReported() throws IOException {
    String conf =
        TWO_A_MINUTE
            + """
            limits.each.ban { after = "1/min", for = 1h }
            limits.late { rate = "1/day", algorithm = fixed-window }
            routes += { match = "/late", limits = [late] }
            """;
    String log = line("192.0.2.1", 0, "/").repeat(3) + line("192.0.2.1", 5, "/late").repeat(2);

    assertThat(replay(conf, log)).contains("Refused 0 of 0", "rate = \"2/").doesNotContain("NaN");
  }

  @Test
  void aRefusalByOneLimitCostsNothingAtAnother() throws IOException {
    String conf =
        """
        limits { wide { rate = "4/day" }, narrow { rate = "1/day" } }
        routes = [{ match = "/*", limits = [wide] }, { match = "/a", limits = [narrow] }]
        """;
    assertThat(replay(conf, line("192.0.2.1", 0, "/a").repeat(9) + line("192.0.2.1", 1, "/b")))
        .contains("Refused 0 of 10", "Refused 8 of 9");
  }

  @Test
  void spreadsASecondsRequestsOverItAndSortsLinesThatCameLate() throws IOException {
    String conf =
        "limits.l { rate = \"10/s\", burst = 1 }, routes = [{ match = \"/\", limits = l }]";
    String log = line("192.0.2.1", 9, "/").repeat(10) + line("192.0.2.1", 8, "/").repeat(10);
    assertThat(replay(conf, log)).contains("Refused 0 of 20", "rate = \"10/s\", burst = 1");
  }

  @Test
  void saysSoWhenAnOlderLogFollowsANewerOne() throws IOException {
    String wide = "/" + "x".repeat(60_000);
    String log = line("192.0.2.1", 3000, wide).repeat(300) + line("192.0.2.1", 0, "/").repeat(2);
    assertThat(replay(TWO_A_MINUTE, log)).contains("300 requests", "2 lines left out");
  }

  /** Of 1,000 clients or more, one may be refused. The limits themselves are the judge. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "algorithm = token-bucket",
        "algorithm = token-bucket, burst = 4",
        "algorithm = leaky-bucket",
        "algorithm = leaky-bucket, burst = 4",
        "algorithm = fixed-window",
        "algorithm = sliding-log"
      })
  void theRateItNamesSparesNearlyAllAndNoLowerOneDoes(String terms) throws IOException {
    var random = new Random(terms.hashCode());
    var log = new StringBuilder();
    for (int i = 0; i < 4_000; i++) {
      int client = i % 3 == 0 ? i / 3 : (int) (20 * Math.pow(random.nextDouble(), 2));
      String address = "10.0." + client / 256 + "." + client % 256;
      log.append(line(address, random.nextInt(200), i % 5 == 0 ? "/dear" : "/"));
    }
    String conf =
        """
        limits.l { key = address, rate = "%d/10s", TERMS }
        routes = [{ match = "/*", limits = [l] }, { match = "/dear", limits = [l], cost = 2 }]
        """
            .replace("TERMS", terms);

    int named = find("clients: rate = \"(\\d+)/10s", replay(conf.formatted(3), log));

    assertThat(find("Clients refused: (\\d+)", replay(conf.formatted(named), log))).isLessThan(2);
    assertThat(find("Clients refused: (\\d+)", replay(conf.formatted(named - 1), log)))
        .isGreaterThan(1);
  }

  @Test
  void readsALogAlikeHoweverItWasSaved() throws IOException {
    String log = line("192.0.2.1", 0, "/").repeat(3);
    String plain = replay(TWO_A_MINUTE, log);

    assertThat(replay(TWO_A_MINUTE, "\uFEFF" + log.replace("\n", " \r\n\r\n"))).isEqualTo(plain);
    assertThat(replay(TWO_A_MINUTE, log.replace("Jun", "JUN").strip())).isEqualTo(plain);
    assertThat(run(TWO_A_MINUTE, gzip(log)).output()).isEqualTo(plain);
  }

  @Test
  void failsOnWhatIsNoLog() throws IOException {
    byte[] cut = Arrays.copyOf(gzip(line("192.0.2.1", 0, "/")), 30);
    assertThat(run(TWO_A_MINUTE, cut).output()).contains("cut short");
    assertThat(replay(TWO_A_MINUTE, "")).contains("it is empty");
    assertThat(run(TWO_A_MINUTE, "a,b\n".getBytes(UTF_8)).status()).isEqualTo(1);
    assertThat(Run.of(new ReplayCommand(), folder.resolve("g.conf"), folder.resolve("no.log")))
        .satisfies(run -> assertThat(run.output()).contains("Cannot read the log", "no.log"));
  }

  @Test
  void showsNoSecretNorControlCharacterAndSaysWhatALogCannotTell() throws IOException {
    String conf =
        """
        limits.a { key = [path, "query:token"], rate = "1/day" }
        limits.b { key = "cookie:id", concurrent = 1 }
        routes = [{ match = "/*", limits = [a, b] }]
        """;
    assertThat(replay(conf, line("192.0.2.1", 0, "/%1b%0a?token=0123456789abcdef").repeat(2)))
        .contains("1  /\uFFFD\uFFFD …cdef", "concurrent is not judged", "the log has no cookie:id");
  }

  @Test
  void mergesLogsByTheirTimesInWhateverOrderTheyAreGiven() throws IOException {
    String wide = "/" + "x".repeat(60_000);
    Path late = Files.write(folder.resolve("late.gz"), gzip(line("192.0.2.3", 3000, "/")));
    Path one =
        Files.writeString(
            folder.resolve("one"),
            line("192.0.2.1", 0, wide).repeat(300) + line("192.0.2.1", 200, wide).repeat(300));
    Path two =
        Files.writeString(
            folder.resolve("two"),
            line("192.0.2.2", 1, "/").repeat(2)
                + "x".repeat(70_000)
                + "\n"
                + line("192.0.2.2", 70, "/"));
    Path conf = Files.writeString(folder.resolve("g.conf"), TWO_A_MINUTE);

    assertThat(Run.of(new ReplayCommand(), conf, late, one, two).output())
        .contains(
            "604 requests", "Clients refused: 1 of 3", "line 3 of " + two + " is longer than 65536")
        .doesNotContain("out of order");
    assertThat(replay(TWO_A_MINUTE, Files.readString(one) + Files.readString(two)))
        .contains("0 lines left out and 3 played late");
  }

  @Test
  void takesFractionsOfASecondAtTheirWord() throws IOException {
    String conf =
        "limits.l { rate = \"2/s\", burst = 1 }, routes = [{ match = \"/\", limits = l }]";
    String line = "{\"ts\":1907978400.%d,\"ip\":\"192.0.2.1\",\"method\":\"GET\",\"path\":\"/\"}\n";
    assertThat(replay(conf, line.formatted(2) + line.formatted(1))).contains("Refused 1 of 2");
    assertThat(replay(conf, line.formatted(7) + line.formatted(1))).contains("Refused 0 of 2");
  }

  @Test
  void followsASampleOnceClientsAreTooMany() {
    var required = new RequiredRates(new Allowance(Algorithm.FIXED_WINDOW, Rate.parse("2/min"), 2));
    int clients = RequiredRates.MOST_KEYS + 10_000;
    for (int i = 0; i < clients; i++) {
      required.add("client " + i, i, i % 100 == 0 ? 7 : 1);
    }
    assertThat(required.isSample()).isTrue();
    assertThat(required.clients()).isBetween(clients - 3_000L, clients + 3_000L);
    assertThat(required.sparingNearlyAll()).isEqualTo("rate = \"7/min\"");
  }

  private static String line(String address, int second, String target) {
    return "%s - - [18/Jun/2030:10:%02d:%02d +0000] \"GET %s HTTP/1.1\" 200 5\n"
        .formatted(address, second / 60, second % 60, target);
  }

  private static int find(String regex, String report) {
    MatchResult found = Pattern.compile(regex).matcher(report).results().findFirst().orElseThrow();
    return Integer.parseInt(found.group(1));
  }

  private static byte[] gzip(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new GZIPOutputStream(bytes)) {
      zip.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private String replay(String conf, CharSequence log) throws IOException {
    return run(conf, log.toString().getBytes(UTF_8)).output();
  }

  private Run run(String conf, byte[] log) throws IOException {
    return Run.of(
        new ReplayCommand(),
        Files.writeString(folder.resolve("g.conf"), conf),
        Files.write(folder.resolve("access.log"), log));
  }
}
