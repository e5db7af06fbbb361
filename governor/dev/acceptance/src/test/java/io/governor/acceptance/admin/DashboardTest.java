package io.governor.acceptance.admin;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Browser;
import io.governor.acceptance.Launcher;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One server and one open page, from the start to the server's end. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String TOKEN = "a-token-for-the-dashboard";
  private static final String CONF =
      """
      clients { trusted-proxies = ["127.0.0.1"], account = "header:X-User" }
      databases.main { url = "jdbc:h2:mem:dashboard", pool = 2, queue = 4 }
      limits.trial { key = path, rate = "1/day", mode = dry-run }
      gates.sale { captcha = image }, routes += { match = "POST /order", gate = sale }
      queues.texts { database = main }
      routes += { match = "/odd/*", limits = [trial] }
      routes += { match = "/report", bulkhead = main, max = 1, queue = 0 }
      limits { login { key = address, rate = "1/day" }, search.rate = "50/s", export.rate = "5/s" }
      routes += { match = "/login", limits = [login, search, export] }
      admin.token = %s, limits.login.ban { after = "5/min", for = 1h }
      """
          .formatted(TOKEN);

  private static Launcher server;
  private static Browser browser;

  @BeforeAll
  static void openWithTheTokenInTheUrl() {
    browser = new Browser();
    server = Launcher.serving(CONF);
    browser.resize(1280, 2000);
    browser.open(server.admin().uri("/").toString().replace("//", "//anyone:" + TOKEN + "@"));
  }

  @AfterAll
  static void close() {
    if (browser != null) {
      browser.close();
    }
    if (server != null) {
      server.close();
    }
  }

  @Test
  @Order(1)
  void showsFiguresAndEveryLimit() {
    browser.awaitText("No requests are arriving.");
    assertThat(server.process().output()).contains("Dashboard " + server.admin().uri("/"));
    assertThat(textOf("#layers")).doesNotContain("export");

    browser.find("button[name=Limits]").click();
    assertThat(textOf("#layers")).contains("trial", "login", "search", "export");
    browser.find("button[name=Limits]").click();
    assertThat(textOf("#layers")).doesNotContain("export");
  }

  @Test
  @Order(2)
  void theSentenceTheCardAndTheTableNameARoutesMax() {
    var held = server.http().begin("GET", "/report?hold=report", "");
    eventually(() -> server.http().get("/?count=report").body().equals("1"));
    browser.until(
        () ->
            server.http().status("/report") == 503
                && List.of("#sentence", ".bottleneck", "#refusals").stream()
                    .allMatch(part -> textOf(part).contains("governor.conf:7")));
    assertThat(textOf("#refusals")).contains("route /report").doesNotContain("bulkhead");
    server.http().get("/?release=report");
    held.join();
  }

  @Test
  @Order(3)
  void showsASurgeAsItHappensAndLogsTheSame() {
    try (var surge = new Surge(server.http().port(), 24, DashboardTest::request)) {
      browser.awaitText("Pool main is full and refuses");
      browser.awaitText("databases.main.pool at governor.conf:2 governs it.");
      browser.awaitText("routes += { match = \"GET /items/{id}\", bulkhead = \"main\" }");
      browser.awaitText("account " + MARKUP);
      browser.awaitText("/odd/<b>bold");
      browser.awaitText("would refuse");
      browser.until(() -> textOf(".bottleneck").contains("2 of 2 connections"));
      browser.until(() -> heightOf("#traffic polyline.refused") > 20);
      server.process().awaitOutput("databases.main.pool at governor.conf:2 governs it.");
      browser.until(
          () -> textOf("#incidents").matches("(?s).*ongoing\\s+pool main.*GET /items/\\{id}.*"));
      browser.until(() -> heightOf("#day-traffic rect") > 0);
      screenshots("dashboard");

      assertThat(surge.statuses()).containsOnlyKeys(200, 503);
      assertThat(textOf("#gates")).contains("sale", "open");
      assertThat(textOf("#queues")).contains("texts");
      assertThat(browser.run("return document.querySelectorAll('main img').length")).isEqualTo(0L);
    }
  }

  @Test
  @Order(4)
  void countsAPageThatFails() {
    assertThat(server.http().status("/broken?fail")).isEqualTo(500);
    assertThat(server.http().status("/broken?async&fail")).isEqualTo(500);

    eventually(
        () ->
            server
                .admin()
                .get("/metrics", "Authorization", "Bearer " + TOKEN)
                .body()
                .contains("governor_failed_total 2.0"));
    browser.until(() -> textOf("#traffic").contains("failed"));
  }

  @Test
  @Order(5)
  void aPhoneShowsEachRefusedAddressInFullAndABadEdit() {
    browser.resize(360, 6000);
    List<String> addresses = List.of("198.51.100.201", "198.51.100.202", "2001:db8:aaaa:bbbb::");
    browser.until(
        () -> {
          addresses.forEach(address -> server.http().get("/login", "X-Forwarded-For", address));
          String table = textOf("#refusals");
          return table.contains("100.201") && table.contains("100.202") && table.contains("db8:");
        });
    browser.until(
        () -> {
          server.http().get("/login", "X-Forwarded-For", "198.51.100.201");
          return textOf("#bans").matches("(?s).*198.51.100.201\\s+limit login.* in (59|60) min.*");
        });
    server.save(CONF + "limits.trial.rate = \"" + MARKUP + "\"");
    browser.awaitText("governor.conf:11: limits.trial.rate: \"" + MARKUP);
    screenshots("dashboard-phone");

    assertThat(browser.run("return document.documentElement.scrollWidth")).isEqualTo(360L);
    assertThat(heightOf("#gates td"))
        .as("a gate's name has a line of its own")
        .isGreaterThan(heightOf("#gates td p") + 10);
    String cutOff =
        """
        return [...document.querySelectorAll('.panel > div')]
          .filter(table => table.scrollWidth > table.clientWidth).map(table => table.innerText)
        """;
    assertThat((List<?>) browser.run(cutOff)).isEmpty();
  }

  @Test
  @Order(6)
  void asksNoOtherServerAndTellsThatItsOwnHasGone() {
    assertThat(browser.errors()).isEmpty();
    assertThat(
            (List<?>)
                browser.run("return performance.getEntriesByType('resource').map(e => e.name)"))
        .isNotEmpty()
        .allMatch(url -> URI.create(url.toString()).getPort() == server.admin().port());
    assertThat(textOf("#badges")).contains("ready");

    server.process().kill();
    browser.awaitText("What is shown is out of date.");
    assertThat(textOf("#badges")).isEqualTo("no answer");
  }

  private static List<String> request(int client) {
    return client == 0
        ? List.of("GET /odd/%3Cb%3Ebold?sleep=100")
        : List.of(
            "GET /items/" + (100 + client) + "?sql=select+1&sleep=50",
            "X-Forwarded-For: 203.0.113." + client,
            "X-User: " + (client % 2 == 0 ? MARKUP : "buyer " + client));
  }

  private static void screenshots(String name) {
    for (String scheme : List.of("dark", "light")) {
      browser.prefer(scheme);
      browser.screenshot(name + "-" + scheme);
    }
  }

  /** In one script, since the page may replace the element at any time. */
  private static String textOf(String selector) {
    return (String) browser.run("return document.querySelector(arguments[0]).innerText", selector);
  }

  private static double heightOf(String selector) {
    String script = "return document.querySelector(arguments[0]).getBoundingClientRect().height";
    return ((Number) browser.run(script, selector)).doubleValue();
  }
}
