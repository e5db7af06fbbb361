package io.governor.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MetersTest {
  private final Meters meters = new Meters(new Random(7)::nextDouble);

  @Test
  void percentilesAreRightWithinSevenPercent() {
    for (int millis = 1; millis <= 1000; millis++) {
      meters.served(null, MILLISECONDS.toNanos(millis));
    }
    assertThat(meters.totals(0).latencyMillis(0.5)).isCloseTo(500, withinPercentage(7));
    assertThat(meters.totals(0).latencyMillis(0.99)).isCloseTo(990, withinPercentage(7));
  }

  @Test
  void findsAHeavyClientInACrowdAndCountsExactly() {
    for (int i = 0; i < 100_000; i++) {
      meters.offered(new Client(Address.UNKNOWN, i % 4 == 0 ? "script" : "person " + i, false));
    }
    List<HeavyHitters.Share> top = meters.accounts.top(2);

    assertThat(meters.totals(0).offered()).isEqualTo(100_000);
    assertThat(top.get(0).key()).isEqualTo("script");
    assertThat(top.get(0).share()).isCloseTo(0.25, within(0.05));
    assertThat(top.get(1).share()).isLessThan(0.01);
  }

  @Test
  void theLogGetsOneLineAtOnceThenOneInTenSecondsAndAKeyCannotBreakIt() {
    var log = new ArrayList<String>();
    var summary = new RefusalSummary(meters, meters.totals(0), log::add);
    var refusal = new Refusal(Layer.LIMIT, "api", Refusal.Reason.OVER_RATE, 0);
    for (int second = 1; second <= 20; second++) {
      for (int i = 0; i < 100; i++) {
        meters.refused(refusal, false, () -> "mira\nINFO");
      }
      meters.offered.add(second == 1 ? 0 : 420); // At first, only the Java API is called.
      summary.update(meters.totals(SECONDS.toNanos(second)));
    }
    assertThat(log.get(0)).startsWith("Refused 100 in the last 1 s: ");
    assertThat(log)
        .hasSize(2)
        .last()
        .isEqualTo(
            "Refused 1000 in the last 10 s, and served 0: 1000 by limit api (over-rate, mostly from"
                + " \"mira\uFFFDINFO\")");
  }
}
