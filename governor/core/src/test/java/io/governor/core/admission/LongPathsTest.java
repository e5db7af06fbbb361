package io.governor.core.admission;

import static io.governor.core.admission.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Paths that are chosen to keep a regular expression busy. */
class LongPathsTest {
  private final Site site =
      new Site(
          """
          clients.deny = "192.0.2.66"
          limits.once.rate = "1/day"
          routes = [
            { match = "~ ^/files/([a-z]|-)+$", limits = [once] }
            { match = "~ /api/.*/.*/.*/edit$", exempt = true }
            { match = "~ .*[.]pdf$", switched-off = true }
          ]
          """);

  @Test
  void pathThatWouldOverflowTheStackSkipsNoLimit() {
    assertThat(site.statuses(2, get("/files/tea"))).containsExactly(200, 429);

    assertThat(site.send(get("/files/" + "a".repeat(2000))).status()).isIn(414, 429);
    assertThat(site.send(get("/files/" + "a".repeat(100_000))).status()).isEqualTo(414);
  }

  @Test
  void pathThatWouldTakeSecondsIsRefusedInTheRoutesName() {
    var request = get("/api" + "/a".repeat(3900));

    assertThat(site.send(request).body()).contains("414", "path-too-long", "/api/.*/.*/.*/edit$");
    assertThat(site.send(request.from("192.0.2.66")).status()).isEqualTo(403);
  }

  @Test
  void longPathThatIsNoTroubleIsJudgedLikeAnyOther() {
    assertThat(site.send(get("/a".repeat(3900))).status()).isEqualTo(200);
    assertThat(site.send(get("/a".repeat(3900) + ".pdf")).status()).isEqualTo(503);
  }
}
