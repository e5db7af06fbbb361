package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import java.util.Collections;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Bulkheads, their queues, and the pool. */
interface CapacityPromises extends OnSite {
  @Test
  default void twoRunThreeWaitAndTheRestAreRefusedAtOnceWhileHealthIsServed() {
    var requests = atOnce(10, "/pair?hold=pair");
    Http.eventually(() -> answered(requests) == 5 && site().count("pair") == 2);

    assertThat(site().waiting()).isEqualTo(3);
    assertThat(site().status("/health")).isEqualTo(200);
    site().release("pair");
    assertThat(statuses(requests))
        .containsExactly(200, 200, 200, 200, 200, 503, 503, 503, 503, 503);
  }

  @Test
  default void withNoQueueTwoRunAndEightAreRefused() {
    var requests = atOnce(10, "/curt?hold=curt");
    Http.eventually(() -> answered(requests) == 8);
    site().release("curt");

    assertThat(statuses(requests)).startsWith(200, 200, 503);
  }

  @Test
  default void waitersPastTheirDeadlineNeverReachTheApplication() {
    var holder = site().hold("/brief", "brief");

    var late = atOnce(4, "/brief?tag=late");
    assertThat(statuses(late)).containsOnly(503);
    assertThat(late).allMatch(request -> request.join().body().contains("waited-too-long"));
    site().release("brief");
    holder.join();
    site().awaitIdle();

    assertThat(site().status("/brief")).isEqualTo(200);
    assertThat(site().count("late")).isZero();
  }

  @Test
  default void maxWaitingCapsOnlyTheWaitersThatHoldAThread() {
    int waiters = blocksToWait() ? Rules.MOST_BLOCKED : 7;
    var holder = site().hold("/deep", "deep");

    var requests = atOnce(7, "/deep");
    Http.eventually(() -> site().waiting() == waiters && answered(requests) == 7 - waiters);
    site().release("deep");

    assertThat(holder.join().statusCode()).isEqualTo(200);
    assertThat(Collections.frequency(statuses(requests), 200)).isEqualTo(waiters);
  }

  @Test
  default void bulkheadsRefusalGivesBothChargesBack() {
    var holder = site().hold("/one/page?who=holder", "refund");

    assertThat(inTurn(3, "/one/twice?who=refunded")).containsOnly(503);
    site().release("refund");
    holder.join();

    assertThat(site().charges("refunded")).isZero();
    assertThat(inTurn(3, "/counted/twice?who=refunded")).containsExactly(200, 200, 429);
  }

  /**
   * The route is critical, or the second connection might be kept for quicker routes. For a while
   * afterwards the pool keeps a connection back, which other tests would miss.
   */
  @Test
  @Order(Order.DEFAULT + 1)
  default void twoWhoEachHoldAConnectionAndAskForAnotherDoNotHang() {
    assertThat(statuses(atOnce(2, "/tricks/borrow-twice"))).containsExactly(200, 503);

    Http.eventually(() -> site().admin.metric("governor_pool_used") == 0);
  }
}
