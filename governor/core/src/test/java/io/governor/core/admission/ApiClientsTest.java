package io.governor.core.admission;

import static io.governor.core.admission.Site.get;
import static io.governor.core.admission.Site.post;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.PlainRequest;
import io.governor.core.policy.Policies;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages of other origins, and programs with tokens. */
class ApiClientsTest {
  private static final String ALLOW = "Access-Control-Allow-Origin";
  private static final String CREDENTIALS = "Access-Control-Allow-Credentials";
  private static final PlainRequest PREFLIGHT =
      PlainRequest.of("OPTIONS", "/api")
          .with("Origin", "https://any.example")
          .with("Access-Control-Request-Method", "GET");

  private final Site site =
      new Site(
          """
          clients.origins = ["HTTPS://App.Example:443/"]
          groups.paid { key = "header:Authorization", values = ["bearer gold"] }
          limits.api { key = "header:Authorization", rate = "1/day", for.paid.rate = "2/day" }
          limits.uploads { rate = "5000/min" }
          routes = [
            { match = "/api", limits = [api] }
            { match = "/upload", limits = [uploads], cost = content-length }
            { match = "/off", switched-off = true, fallback.status = 200 }
          ]
          """);

  @Test
  void anyOriginCanReadARefusalAndOnlyAListedOneWithCredentials() {
    assertThat(site.send(get("/api").with("Origin", "https://any.example")).header(ALLOW)).isNull();
    var any = site.send(get("/api").with("Origin", "https://any.example"));
    var listed = site.send(get("/api").with("Origin", "https://app.example"));

    assertThat(any.header(ALLOW)).isEqualTo("*");
    assertThat(any.header(CREDENTIALS)).isNull();
    assertThat(any.header("Access-Control-Expose-Headers")).contains("Retry-After");
    assertThat(listed.header(ALLOW)).isEqualTo("https://app.example");
    assertThat(listed.header(CREDENTIALS)).isEqualTo("true");
  }

  @Test
  void noOtherOriginCanReadAFallback() {
    assertThat(site.send(get("/off").with("Origin", "https://app.example")).header(ALLOW)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "app.example", "https://*.example", "https://app.example/shop"})
  void whatNoBrowserSendsAsItsOriginIsAMistake(String origin) {
    assertThat(Policies.mistakeIn("clients.origins = \"" + origin + "\""))
        .startsWith("governor.conf:1: clients.origins: expected one origin");
  }

  @Test
  void preflightsSpendNoQuotaAndHaveABucketByAddress() {
    assertThat(site.statuses(50, PREFLIGHT)).containsOnly(200);

    assertThat(site.send(PREFLIGHT).status()).isEqualTo(429);
    assertThat(site.send(PREFLIGHT.from("192.0.2.2")).status()).isEqualTo(200);
    assertThat(site.statuses(2, get("/api"))).containsExactly(200, 429);
  }

  @Test
  void requestWithABodyIsNoPreflight() {
    assertThat(site.statuses(2, PREFLIGHT.with("Content-Length", "9"))).containsExactly(200, 429);
  }

  @Test
  void schemeOfATokenHasOneQuotaHoweverItIsSpelled() {
    assertThat(
            List.of(
                "Bearer t1", "bearer  t1", "BEARER\tt1", "Bearer T1", "Bearer gold", "BEARER gold"))
        .map(token -> site.send(get("/api").with("Authorization", token)).status())
        .containsExactly(200, 429, 429, 200, 200, 200);
  }

  @Test
  void policyOfALimitOnBytesSaysSo() {
    assertThat(site.send(post("/upload").with("Content-Length", "9")).header("RateLimit-Policy"))
        .isEqualTo("\"uploads\";q=5000;w=60;qu=\"content-bytes\"");
  }
}
