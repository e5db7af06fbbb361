package io.governor.core.conf;

import static io.governor.core.policy.Policies.mistakeIn;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.policy.Policies;
import io.governor.core.policy.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rotes = []                               | rotes: unknown key "rotes"; did you mean "routes"?
          limits.b { rate = "1/s", brust = 2 }     | limits.b.brust: unknown key "brust"; did you mean "burst"?
          clients.trustedProxies = []              | clients.trustedProxies: unknown key "trustedProxies"; did you mean "trusted-proxies"?
          pages.zzzzzzzzzz = 1                     | pages.zzzzzzzzzz: unknown key "zzzzzzzzzz"; expected one of language, folder
          routes += { match = "/", limit = [api] } | routes[0].limit: unknown key "limit"; did you mean "limits"?
          routes += { match = "/", limits = apj }  | routes[0].limits: unknown limit "apj"; did you mean "api"?
          routes += { match = "/", gate = sale }   | routes[0].gate: unknown gate "sale"; the conf defines none
          gates.sale {}                            | gates.sale: protects nothing, since no route has gate = sale
          gates { a {}, b {} }, routes = [{ match = "/*", gate = a }, { match = "/b", gate = b }] | gates.b: protects nothing, since an earlier route
          routes += { match = "POST /", cache {} } | routes[0].cache: applies to GET and HEAD
          routes += { limits = [api] }             | routes[0]: "match" is missing
          routes += "/order"                       | routes[0]: expected a block in braces, found one value
          mode = dryrun                            | mode: unknown value "dryrun"; did you mean "dry-run"?
          bulkheads.b.wait = 500                   | bulkheads.b.wait: 500 needs a unit: write 500ms or 500s
          bulkheads.b.max = 0                      | bulkheads.b.max: expected a whole number from 1 to
          bulkheads.b.max = 2.5                    | bulkheads.b.max: expected a whole number from 1 to
          bulkheads.b.max = 1e999999999            | bulkheads.b.max: expected a whole number from 1 to
          limits.b.rate = "-1/s"                   | limits.b.rate: "-1/s" is not a rate
          limits.b.rate = NaN                      | limits.b.rate: "NaN" is not a rate
          limits.b.rate = "5/0s"                   | limits.b.rate: "5/0s" needs a count and a period above zero
          limits.b.rate = null                     | limits.b.rate: expected one value, found null
          limits."a b".rate = "1/s"                | limits.a b: a name has up to 64 letters
          limits.api.key = "header:X-Key, path"    | limits.api.key: "X-Key, path" is not one name of a header
          limits.api.for.payed.rate = "9/s"        | limits.api.for.payed: unknown group "payed"
          clients.deny = ["shop.example"]          | clients.deny[0]: "shop.example" is not an IP address
          clients.deny = ["10.0.0.0/255.0.255.0"]  | clients.deny[0]: "10.0.0.0/255.0.255.0" is not an IP address
          clients.deny = ["10.1"]                  | clients.deny[0]: "10.1" is not an IP address
          clients.account = "header:X-User"        | clients.account: anyone can send this header
          clients.address-header = ""              | clients.address-header: "" is not one name of a header
          groups.paid.key = address                | groups.paid: needs its members
          limits.b.rate = '1/s'                    | HOCON does not take ' for a quote
          limits.b.rate = “1/s”                    | HOCON does not take “ for a quote
          limits.b.rate = ${NO_SUCH_VARIABLE}      | Could not resolve substitution to a value: ${NO_SUCH_VARIABLE}
          routes += { match = /api/* }             | not valid HOCON:
          routes += { match = "/", cost = 2 }      | routes[0].cost: applies to the limits on this route
          routes += { match = "/", exempt = on, limits = api }       | routes[0].limits: would have no effect
          routes += { match = "/", reserve = 3, max = 2 }            | routes[0].reserve: is above this route's max of 2
          routes += { match = "/", under-pressure = "serve 130%" }   | routes[0].under-pressure: expected refuse or
          routes += { match = "/", fallback.status = 302 }           | routes[0].fallback.status: a fallback cannot redirect
          routes += { match = "/", fallback.content-type = "a/b\\nX: y" } | routes[0].fallback.content-type: expected a type
          """)
  void namesTheFileTheLineAndTheKey(String line, String message) {
    assertThat(mistakeIn("limits.api.rate = \"1/s\"\n# A comment\n" + line))
        .startsWith("governor.conf:3: " + message)
        .hasLineCount(1);
  }

  @Test
  void valueFromTheEnvironmentIsReportedWhereItWasAskedFor() {
    assertThat(mistakeIn("mode = enforce\nmode = ${?PATH}"))
        .startsWith("governor.conf:2: mode: unknown value");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "clients.deny = [\"192.0.2.1\"]\nclients.deny = [\"192.0.2.2\"]",
        "clients { deny = [\"192.0.2.1\"] }\nclients { \"deny\" : [] }",
        "clients.deny += \"192.0.2.1\"\nclients.deny = \"192.0.2.2\"",
        "clients.deny = [\"192.0.2.1\"] // deny += { \"\n\u00a0clients.deny = []",
      })
  void listThatIsSetTwiceIsAnError(String conf) {
    assertThat(mistakeIn(conf))
        .isEqualTo(
            "governor.conf:2: clients.deny: set twice, which would drop what is at"
                + " governor.conf:1; add to it with +=");
  }

  @Test
  void twoRoutesInOnePairOfBracesAreAnError() {
    assertThat(mistakeIn("routes = [{\n match = \"/a\", max = 1\n match = \"/b\" }]"))
        .startsWith("governor.conf:3: routes.match: set twice")
        .endsWith("give each route its own braces");
  }

  @Test
  void listMayBeAddedToAtEitherEnd() {
    var policy =
        Policies.of(
            """
            limits.a.rate = "1/s"
            routes = [{ match = "/b", limits = [a] }, { match = "/c", limits = [a] }]
            routes += { match = "/d", limits = [a] }
            routes += [{ match = "/e", limits = [a] }]
            routes = ${routes} [{ match = "/f" }]
            routes = [{ match = "/a" }] ${routes}
            """);
    assertThat(policy.routes())
        .map(Route::name)
        .containsExactly("/a", "/b", "/c", "/d", "/e", "/f");
  }

  @Test
  void laterValueOfAnythingElseWins() {
    assertThat(Policies.of("mode = enforce\nmode = Dry_Run").mode()).isEqualTo(Mode.DRY_RUN);
  }

  @Test
  void reservesMustFitTheirBulkhead() {
    assertThat(
            mistakeIn(
                """
                bulkheads.db.max = 4
                routes = [{ match = "/a", reserve = 3 }, { match = "/b", reserve = 2 }]
                routes += { match = "/*", bulkhead = db }
                """))
        .isEqualTo("governor.conf:1: routes reserve 5 permits of bulkhead db, which has 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "secret = hunter2",
        "secret = [hunter2]",
        "secret = hunter2@home",
        "secret = my*hunter2",
        "secret = my:hunter2",
        "secret = my,hunter2\n",
        "secret = hunter2[1]",
        "secret = hunter2{}",
        "secret = \"hunter2",
        "secret = \"hunter2\\q\"",
        "secret = 'hunter2'",
        "secret hunter2",
        "databases.a.url = \"postgres://shop:hunter2@localhost/shop\"",
        "databases.a.url = jdbc:postgresql://localhost/shop?password=hunter2",
        "databases.a { url = \"jdbc:h2:mem:\", passwd = hunter2 }",
        "databases.a { url = \"jdbc:h2:mem:\", hikari.password = hunter2 }",
      })
  void secretIsNeverQuoted(String conf) {
    assertThat(mistakeIn(conf)).startsWith("governor.conf:").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://localhost/shop?password=hunter2, jdbc:postgresql://localhost/shop",
    "jdbc:mysql://shop:hunter2@localhost/shop, jdbc:mysql://localhost/shop",
    "jdbc:sqlserver://localhost;password=hunter2, jdbc:sqlserver://localhost",
    "jdbc:oracle:thin:shop/hunter2@localhost:1521/shop, jdbc:oracle:thin:localhost:1521/shop",
  })
  void databaseIsPrintedWithoutItsPassword(String url, String printed) {
    var policy = Policies.of("databases.a { url = \"%s\", password = hunter2 }".formatted(url));
    assertThat(policy.databases().get("a").connection()).hasToString(printed);
    assertThat(policy.toString()).doesNotContain("hunter2");
  }
}
