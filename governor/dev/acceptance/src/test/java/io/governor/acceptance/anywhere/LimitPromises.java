package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.Governor;
import io.governor.Limit;
import io.governor.acceptance.RawConnection;
import io.governor.testing.Programs;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which requests a limit counts, against whom, and how it refuses. */
interface LimitPromises extends OnSite {
  /** Whether the server itself answers 400 to a path with an empty segment. */
  default boolean rejectsEmptySegments() {
    return false;
  }

  @Test
  default void noSpellingOfAPathEscapesItsRoute() throws IOException {
    assertThat(raw("OPTIONS /app/order")).isEqualTo(200);
    assertThat(raw("POST /app/order")).isEqualTo(200);

    for (String path :
        List.of(
            "/app/order;x=1",
            "/app;x=1/order",
            "/app/%6frder",
            "/%61pp/order",
            "/app/a/../order",
            "/app/./order",
            "/other/../app/order",
            "/app/order?x=1",
            "/app/order/",
            "/app/health/../order",
            "/app/order?/health")) {
      assertThat(raw("POST " + path)).as(path).isEqualTo(429);
    }
    assertThat(raw("POST /app//order;x=1")).isEqualTo(rejectsEmptySegments() ? 400 : 429);
    assertThat(raw("POST /app/%256frder")).isIn(200, 400);
    assertThat(raw("POST /app/orders")).isEqualTo(200);
  }

  @Test
  default void refusalByOneOfTwoLimitsChargesNeither() {
    assertThat(statuses(atOnce(5, "/counted/twice?who=both")))
        .containsExactly(200, 200, 429, 429, 429);
    assertThat(site().charges("both")).isEqualTo(2);
  }

  @Test
  default void refusalNamesItsRuleAndComesBeforeTheApplicationsFilters() {
    inTurn(2, "/counted/twice?who=told");
    var refusal = site().get("/counted/twice?who=told");
    var page =
        site().get("/counted/twice?who=told", "Accept", "text/html", "Accept-Language", "zh");

    assertThat(refusal.body()).contains("\"rule\":\"twice\"");
    assertThat(refusal.headers().firstValueAsLong("Retry-After").orElse(0)).isBetween(3400L, 3600L);
    assertThat(refusal.headers().allValues("Cache-Control")).containsExactly("no-store");
    assertThat(refusal.headers().allValues("Access-Control-Allow-Origin")).isEmpty();
    assertThat(page.body()).contains("<html").containsPattern("\\p{IsHan}");
  }

  @Test
  default void membersAreCountedByTheirLoginAndKeepTheHeadersOfEarlierFilters() {
    assertThat(inTurn(2, "/members/page", as("mira"))).containsOnly(200);
    var refusal = site().get("/members/page", as("mira"));

    assertThat(refusal.statusCode()).isEqualTo(429);
    assertThat(refusal.headers().allValues("Cache-Control")).containsExactly("no-store");
    assertThat(refusal.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
    assertThat(site().status("/members/rewritten", as("mira"))).isEqualTo(429);
    assertThat(site().status("/members/page", as("tobin"))).isEqualTo(200);
  }

  @Test
  default void pageOfAnotherOriginCanReadARefusalAndItsPreflightsAreFree() {
    String path = "/counted/twice?who=abroad";
    String origin = "https://app.example";
    for (int i = 0; i < 3; i++) {
      site()
          .http
          .begin(
              "OPTIONS",
              "/app" + path,
              "",
              "Origin",
              origin,
              "Access-Control-Request-Method",
              "GET")
          .join();
    }

    assertThat(inTurn(2, path, "Origin", origin)).containsOnly(200);
    var refusal = site().get(path, "Origin", origin);
    assertThat(refusal.statusCode()).isEqualTo(429);
    assertThat(refusal.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
  }

  @Test
  default void onlyWrongPasswordsCountAndTheApplicationStillGetsTheForm() {
    for (int i = 0; i < 3; i++) {
      assertThat(logIn("username=ana&password=tea")).isEqualTo(200);
    }
    assertThat(logIn("username=ana&password=1")).isEqualTo(401);
    assertThat(logIn("username=Ana+&password=redirect")).isEqualTo(302);

    assertThat(logIn("username=bo&password=tea")).isEqualTo(200);
    assertThat(logIn("username=%61na&password=tea")).isEqualTo(429);
    assertThat(logIn("username=bo&username=ana&password=tea")).isEqualTo(400);
    assertThat(logIn("a".repeat(20_000) + "&username=ana&password=tea")).isEqualTo(413);
  }

  @Test
  default void clientThatKeepsOffendingIsBannedOnEveryPath() {
    assertThat(inTurn(3, "/strict?offender=one")).containsExactly(200, 429, 429);

    assertThat(site().get("/health?offender=one").body()).contains("\"reason\":\"banned\"");
    assertThat(site().status("/health?offender=other")).isEqualTo(200);
  }

  @Test
  default void bodyThatALimitHasReadArrivesWhole() throws IOException {
    String json = "{\"note\": \"%s\", \"user\": {\"email\": \"茶\"}}".formatted("x".repeat(12_000));
    assertThat(site().post("/session", json).body()).endsWith("body=" + json);
    assertThat(site().post("/session?async", json).body()).endsWith("body=" + json);
    assertThat(site().post("/session", json).statusCode()).isEqualTo(429);

    try (var connection = new RawConnection(site().http.port())) {
      connection.request("POST /app/session", "Transfer-Encoding: chunked", "Expect: 100-continue");
      assertThat(connection.readHead().status()).isEqualTo(100);
      connection.write("1\r\n{\r\n1\r\n}\r\n0\r\n\r\n");
      assertThat(connection.read().body()).endsWith("body={}");
      assertThat(connection.request("GET /app/health").read().status()).isEqualTo(200);
    }
  }

  @Test
  default void filterThatAnswersAheadOfTheLimitsByAccountIsReported() {
    assertThat(site().get("/basket/answered").body()).isEqualTo("by the filter");

    site().process().awaitOutput("limits by account were not checked");
  }

  @Test
  default void denyListHoldsOnAnExemptRoute() {
    assertThat(site().status("/health", "X-Forwarded-For", "192.0.2.66")).isEqualTo(403);
  }

  @Test
  default void applicationsCodeDrawsOnTheSameBucketAsRequests() {
    assertThat(site().get("/tricks/spend").body()).isEqualTo("true");
    assertThat(site().charges("code")).isEqualTo(4);
  }

  @Test
  default void sharedLimitIsCountedWithAnotherNode() {
    Programs.require("redis-server");
    try (var other = Governor.load(site().folder.write("other.conf", site().cluster()))) {
      Limit vendor = other.limit("vendor");

      assertThat(vendor.tryAcquire("").admitted()).isTrue();
      assertThat(inTurn(3, "/vendor")).containsExactly(200, 200, 429);
      assertThat(vendor.tryAcquire("").admitted()).isFalse();
    }
  }

  private int raw(String line) throws IOException {
    try (var connection = new RawConnection(site().http.port())) {
      return connection.request(line, "Content-Length: 0").readHead().status();
    }
  }

  private int logIn(String form) {
    site().awaitIdle(); // A client has its answer a moment before it has its charge back.
    return site()
        .post("/login", form, "Content-Type", "application/x-www-form-urlencoded")
        .statusCode();
  }
}
