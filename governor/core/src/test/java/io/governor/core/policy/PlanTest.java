package io.governor.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.Priority;
import io.governor.core.http.PlainRequest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PlanTest {
  @Test
  void firstRouteThatHasASettingWins() {
    Policy policy =
        policy(
            """
            { match = "/api/open", exempt = false, switched-off = false, priority = critical }
            { match = "/api/*", exempt = true, priority = low }
            { match = "/*", switched-off = true, bulkhead = db }
            """);
    Plan open = plan(policy, "/api/open");
    assertThat(open.isExempt()).isFalse();
    assertThat(open.switchedOffBy()).isNull();
    assertThat(open.priority()).isEqualTo(Priority.CRITICAL);
    assertThat(open.bulkhead()).isEqualTo("db");
    assertThat(plan(policy, "/api/other").switchedOffBy()).isNull();
    assertThat(plan(policy, "/other").switchedOffBy().name()).isEqualTo("/*");
  }

  @Test
  void reserveIsKeptInTheBulkheadAndTheLaneThatItsRequestsUse() {
    Policy policy =
        policy(
            """
            { match = "/shop/*", bulkhead = db, max = 6 }
            { match = "POST /shop/order", reserve = 2 }
            """);
    assertThat(policy.planFor(PlainRequest.of("POST", "/shop/order")).lane())
        .isEqualTo(new Lane("POST /shop/order", "db", "/shop/*", "POST /shop/order", null, null));
    assertThat(policy.reservedIn("db")).isEqualTo(2);
    assertThat(policy.reservedIn("workers")).isZero();
  }

  @Test
  void maxBoundsAllThatItsRouteMatchesTogether() {
    Policy policy = policy("{ match = \"/r/a\", bulkhead = db }, { match = \"/r/*\", max = 2 }");
    assertThat(plan(policy, "/r/a").lane().name()).isEqualTo("/r/*");
  }

  @Test
  void waitForTheWholeSiteLeavesEachRouteItsLane() {
    Policy policy = policy("{ match = \"/*\", wait = 2s }, { match = \"/a\", bulkhead = db }");
    Lane lane = plan(policy, "/a").lane();
    assertThat(lane.name()).isEqualTo("/a");
    assertThat(lane.patience()).isEqualTo(Duration.ofSeconds(2));
  }

  private static Policy policy(String routes) {
    return Policies.of("bulkheads.db.max = 8, routes = [" + routes + "]");
  }

  private static Plan plan(Policy policy, String path) {
    return policy.planFor(PlainRequest.of("GET", path));
  }
}
