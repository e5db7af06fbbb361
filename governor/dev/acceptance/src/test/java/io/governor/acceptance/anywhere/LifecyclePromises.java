package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.RawConnection;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One charge, one permit and one release, whatever a request does in its container. */
interface LifecyclePromises extends OnSite {
  /** Where these lead has the same limit, and the same bulkhead of one. */
  @ParameterizedTest
  @CsvSource({
    "forward, 200",
    "include, 200",
    "dispatch, 200",
    "dispatch-twice, 200",
    "error-page, 410",
    "time-out, 500",
    "throw-an-error, 500"
  })
  default void requestIsChargedOnceHoweverItEnds(String trick, int status) {
    assertThat(site().status("/tricks/one/" + trick + "?who=" + trick)).isEqualTo(status);
    assertThat(site().charges(trick)).isEqualTo(1);
  }

  /** Some Tomcats answer 500 here, and some close the connection; none may keep the permit. */
  @Test
  default void requestThatFailsAfterStartingAsyncIsChargedOnceAndLetsGo() throws IOException {
    try (var client = new RawConnection(site().http.port())) {
      client.request("GET /app/tricks/one/throw-when-async?who=failing").isClosedByServer();
      Http.eventually(() -> site().running("one") == 0);
    }

    assertThat(site().charges("failing")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/one/page?async", "/tricks/one/dispatch-twice?async"})
  default void asyncRequestHoldsItsPermitToItsEnd(String path) {
    String name = "async" + path.length();
    var first = site().hold(path + "&who=" + name, name);

    assertThat(site().status("/one/page?who=" + name)).isEqualTo(503);
    site().release(name);
    assertThat(first.join().statusCode()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stream", "async&stream"})
  default void eventStreamGivesItsPermitBackOnceItHasBegun(String kind) {
    String name = "stream" + kind.length();
    var stream = site().hold("/one/events?who=streams&" + kind, name);

    Http.eventually(() -> site().running("one") == 0);
    assertThat(stream).isNotDone();
    site().release(name);
    assertThat(stream.join().statusCode()).isEqualTo(200);
  }

  @Test
  default void clientThatHangsUpInMidResponseLeavesNoPermitBehind() throws IOException {
    try (var client = new RawConnection(site().http.port())) {
      client.request("GET /app/tricks/one/endless?who=gone").readHead();
      assertThat(site().running("one")).isEqualTo(1);
    }

    Http.eventually(() -> site().running("one") == 0);
  }

  @Test
  default void formBodyIsLeftForTheApplicationWhenTheKeyIsInTheQuery() {
    var response =
        site()
            .post(
                "/counted?who=form",
                "a=1&b=2",
                "Content-Type",
                "application/x-www-form-urlencoded");

    assertThat(response.body()).contains("body=a=1&b=2");
    assertThat(site().charges("form")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/page", "/page?async", "/tricks/forward", "/tricks/dispatch"})
  default void applicationSeesTheClientThatATrustedProxyReports(String path) {
    var response = site().get(path, "X-Forwarded-For", "203.0.113.7", "X-Forwarded-Proto", "https");

    assertThat(response.body()).contains("address=203.0.113.7", "secure=true", "url=https://");
  }
}
