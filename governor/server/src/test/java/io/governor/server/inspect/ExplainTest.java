package io.governor.server.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainTest {
  private static final String CONF =
      """
      clients { trusted-proxies = ["192.0.2.1"], unlimited = ["192.0.2.2"], deny = ["192.0.2.3"] }
      groups.paid { key = "header:X-Api-Key", values = [gold-0123456789] }
      databases.main { url = "jdbc:h2:mem:", pool = 20 }
      limits.all { key = address, rate = "12/s", burst = 120 }
      limits.api { key = "header:X-Api-Key", rate = "60/min", mode = dry-run, for.paid.rate = "9/s" }
      gates.sale { captcha = off }
      routes = [
        { match = "GET /health", exempt = true }
        { match = "/*", limits = [all] }
        { match = "/api/*", limits = [api], cost = content-length }
        { match = "POST /order", gate = sale, bulkhead = main, priority = critical, reserve = 4 }
        { match = "/report?kind=export", bulkhead = main, max = 2, wait = 1min }
        { match = "/reviews/*", switched-off = true, fallback { status = 200 } }
      ]
      """;

  @TempDir Path folder;

  @BeforeEach
  void writeConf() throws IOException {
    Files.writeString(folder.resolve("g.conf"), CONF);
  }

  @Test
  void listsEachRuleWithItsLineInTheOrderThatARequestMeetsThem() {
    assertThat(explain("post", "https://shop.example:8443//a/../%6frder;x=1#top"))
        .containsExactly(
            "POST /order from 127.0.0.1",
            "g.conf:9 route /*",
            "g.conf:11 route POST /order",
            "g.conf:6 gate sale: captcha off, a hidden path is good for 1 use in 1min, bound to the"
                + " header account or else the address; the plain path is 404",
            "g.conf:4 limit all: 12/s token-bucket, burst 120, by address (127.0.0.1)",
            "g.conf:3 bulkhead main: a pool of 20, queue auto, wait auto",
            "g.conf:11 reserve 4 that no other route may take",
            "g.conf:11 priority critical");
  }

  @Test
  void saysWhenARequestIsLeftToLearning() {
    assertThat(explain("GET", "/report?kind=view")).anyMatch(line -> line.contains("to learning"));
    assertThat(explain("GET", "/report?kind=export"))
        .contains("g.conf:12 max 2 at once", "g.conf:12 wait 1min")
        .noneMatch(line -> line.contains("learning"));
  }

  @Test
  void appliesAGroupAndACostAndMasksTheKey() {
    assertThat(explain("PUT", "/api/x", "-H", "X-Api-Key: gold-0123456789", "-HContent-Length:10"))
        .contains(
            "g.conf:5 limit api for paid: 9/s token-bucket, burst 9, by header:x-api-key (…789);"
                + " costs 10, which never fits: 413; dry run");
  }

  @Test
  void tellsWhatEndsOrShortensTheWay() {
    assertThat(explain("GET", "/health"))
        .last()
        .isEqualTo("g.conf:8 exempt from limits, bulkheads and degradation");
    assertThat(explain("GET", "/", "--from", "192.0.2.2"))
        .contains("g.conf:1 unlimited no limit applies to this address");
    assertThat(explain("GET", "/", "--from", "192.0.2.1", "-H", "X-Forwarded-For: 192.0.2.3"))
        .startsWith("GET / from 192.0.2.3, through a trusted proxy")
        .endsWith("g.conf:1 deny refused with 403, also in a dry run");
    assertThat(explain("GET", "/reviews/7"))
        .endsWith(
            "g.conf:13 switched-off refused with 503, also in a dry run",
            "g.conf:13 fallback in place of a 503, the route's own answer with 200");
  }

  @Test
  void rejectsWhatIsNoRequestAsBadUsage() {
    assertThat(run("/order", "POST").output()).startsWith("METHOD is a word such as GET");
    assertThat(run("GET", "order").output()).startsWith("URL starts with /");
    assertThat(run("GET", "/", "--from", "me").output()).startsWith("--from takes an IP address");
    assertThat(run("GET", "/", "-H", "Content-Length: lots").status()).isEqualTo(2);
  }

  private List<String> explain(String... arguments) {
    return run(arguments)
        .output()
        .lines()
        .map(line -> line.replace(folder + File.separator, "").strip().replaceAll(" +", " "))
        .toList();
  }

  private Run run(String... arguments) {
    Stream<Object> all = Stream.concat(Stream.of(folder.resolve("g.conf")), Stream.of(arguments));
    return Run.of(new ExplainCommand(), all.toArray());
  }
}
