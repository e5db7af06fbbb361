package io.governor.core.limit;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.PlainRequest;
import io.governor.core.policy.Policies;
import io.governor.core.policy.Policy;
import io.governor.core.time.ManualTime;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiftedBansTest {
  private static final String CONF =
      """
      groups.pardoned { key = address, values = ["198.51.100.1"] }
      limits.a { key = address, rate = "1/day", ban { after = "1/min", for = 1h, except = pardoned } }
      """;
  private static final PlainRequest REQUEST = PlainRequest.of("GET", "/").from("192.0.2.1");

  private final ManualTime time = new ManualTime();
  private final Limiters limiters = new Limiters(time, new Random(1), 64 << 20, null);
  private Policy policy;
  private Bans bans;

  @ParameterizedTest
  @ValueSource(strings = {"limits.a.ban.for = 1s", "groups.pardoned.values += \"192.0.2.0/24\""})
  void liftedBanStaysLiftedUntilTheNextOffence(String lifting) {
    edit("");
    offend();
    edit("");
    assertThat(isBanned()).isTrue();

    edit(lifting);
    edit("");
    assertThat(isBanned()).isFalse();

    offend();
    edit("");
    assertThat(isBanned()).isTrue();
  }

  private void edit(String line) {
    time.advance(Duration.ofSeconds(5));
    policy = Policies.of(CONF + line);
    bans = limiters.adopt(policy.limits().values()).get("a").bans();
  }

  private void offend() {
    bans.noteRefusal(REQUEST, policy.clients().identify(REQUEST), policy.clients());
  }

  private boolean isBanned() {
    return bans.check(REQUEST, policy.clients().identify(REQUEST), policy.clients()) != null;
  }
}
