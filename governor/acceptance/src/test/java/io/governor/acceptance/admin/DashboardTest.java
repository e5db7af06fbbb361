package io.governor.acceptance.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Browser;
import io.governor.acceptance.Launcher;
import java.util.List;
import org.junit.jupiter.api.Test;

class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String CONF =
      """
      clients { trusted-proxies = ["127.0.0.1"], account = "header:X-User" }
      databases.main { url = "jdbc:h2:mem:dashboard", pool = 2, queue = 4 }
      limits.trial { key = path, rate = "1/day", mode = dry-run }
      gates.sale { captcha = image }, routes += { match = "POST /order", gate = sale }
      queues.texts { database = main }
      routes += { match = "/odd/*", limits = [trial] }
      """;

  @Test
  void showsASurgeAsItHappensThenABadEditThenThatTheServerHasGone() {
    try (Launcher server = Launcher.serving(CONF);
        Browser browser = new Browser()) {
      browser.resize(1280, 1300);
      browser.open(server.admin().uri("/"));
      browser.awaitText("No requests are arriving.");
      assertThat(server.process().output()).contains("Dashboard " + server.admin().uri("/"));

      try (var surge = new Surge(server.http().port(), 24, DashboardTest::request)) {
        browser.awaitText("Pool main is full and refuses");
        browser.awaitText("databases.main.pool at governor.conf:2 governs it.");
        browser.awaitText("routes += { match = \"GET /items/{id}\", bulkhead = \"main\" }");
        browser.awaitText("account " + MARKUP);
        browser.awaitText("/odd/<b>bold");
        browser.awaitText("would refuse");
        browser.until(() -> textOf(browser, ".bottleneck").contains("2 of 2 connections"));
        browser.until(() -> heightOf(browser, "#traffic polyline.refused") > 20);
        browser.screenshot("dashboard");

        assertThat(surge.statuses()).containsOnlyKeys(200, 503);
        assertThat(textOf(browser, "#gates")).contains("sale", "open");
        assertThat(textOf(browser, "#queues")).contains("texts");
        assertThat(browser.run("return document.querySelectorAll('main img').length"))
            .isEqualTo(0L);
      }
      browser.resize(390, 1600);
      server.save(CONF + "limits.trial.rate = \"" + MARKUP + "\"");
      browser.awaitText("governor.conf:7: limits.trial.rate: \"" + MARKUP);
      browser.screenshot("dashboard-phone");
      assertThat(browser.run("return document.documentElement.scrollWidth")).isEqualTo(390L);
      assertThat(browser.errors()).isEmpty();
      assertThat(
              (List<?>)
                  browser.run("return performance.getEntriesByType('resource').map(e => e.name)"))
          .isNotEmpty()
          .allMatch(url -> url.toString().startsWith(server.admin().uri("/").toString()));

      server.process().kill();
      browser.awaitText("What is shown is out of date.");
    }
  }

  private static List<String> request(int client) {
    return client == 0
        ? List.of("GET /odd/%3Cb%3Ebold?sleep=100")
        : List.of(
            "GET /items/" + (100 + client) + "?sql=select+1&sleep=50",
            "X-Forwarded-For: 203.0.113." + client,
            "X-User: " + (client % 2 == 0 ? MARKUP : "buyer " + client));
  }

  /** In one script, since the page replaces its elements every second. */
  private static String textOf(Browser browser, String selector) {
    return (String) browser.run("return document.querySelector(arguments[0]).innerText", selector);
  }

  private static double heightOf(Browser browser, String selector) {
    String script = "return document.querySelector(arguments[0]).getBBox().height";
    return ((Number) browser.run(script, selector)).doubleValue();
  }
}
