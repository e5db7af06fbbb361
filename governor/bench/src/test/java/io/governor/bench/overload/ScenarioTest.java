package io.governor.bench.overload;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.bench.load.Traffic;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScenarioTest {
  @Test
  void defaultSizesGiveTheDocumentedRates() {
    assertThat(rates(Scenario.CALM, 20, 10)).containsExactly(1_300.0);
    assertThat(rates(Scenario.SURGE, 20, 10)).containsExactly(10_000.0);
    assertThat(rates(Scenario.FLOOD, 20, 10)).containsExactly(500.0, 5_000.0);
    assertThat(rates(Scenario.NEIGHBOUR, 20, 10)).containsExactly(500.0, 500.0, 200.0);
    assertThat(rates(Scenario.PRIORITY, 20, 10)).containsExactly(1_000.0, 9_000.0);
    assertThat(rates(Scenario.POOL_HANG, 20, 10)).containsExactly(500.0, 100.0);
    assertThat(rates(Scenario.HOT_ROW, 20, 10)).containsExactly(500.0, 3_000.0);
    assertThat(rates(Scenario.HOG, 20, 10)).containsExactly(800.0, 50.0);
  }

  @Test
  void ratesFollowTheCapacityUnlessTheWorkNeedsNoPool() {
    assertThat(rates(Scenario.SURGE, 10, 25)).containsExactly(2_000.0);
    assertThat(rates(Scenario.POOLLESS, 10, 25)).containsExactly(1_300.0);
    assertThat(rates(Scenario.HANG, 10, 25)).containsExactly(100.0, 500.0, 100.0);
  }

  private static List<Double> rates(Scenario scenario, int pool, int queryMillis) {
    var sizes = new Sizes(pool, queryMillis, Duration.ZERO, Duration.ZERO, Duration.ofSeconds(1));
    return scenario.plan(sizes).streams.stream().map(Traffic::perSecond).toList();
  }
}
