package io.governor.core.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.bulkhead.BulkheadRule.Kind;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.time.IdleVitals;
import io.governor.core.time.ManualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockFreePermitsTest {
  private final ManualTime time = new ManualTime();
  private final Bulkheads bulkheads = new Bulkheads(new WaitSlots(10), time, new IdleVitals(), 1);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void callerIsAdmittedExactlyWhenFewerThanMaxRun(long seed) {
    var random = new Random(seed);
    var held = new ArrayList<Runnable>();
    int max = setMax(4);
    int withoutLock = 0;
    for (int step = 0; step < 2_000; step++) {
      time.advanceNanos(random.nextInt(20_000));
      int choice = random.nextInt(100);
      if (choice == 0) {
        max = setMax(1 + random.nextInt(8));
      } else if (choice == 1) {
        assertThat(running()).isEqualTo(held.size());
      } else if (choice < 60 && !held.isEmpty()) {
        Runnable release = held.remove(random.nextInt(held.size()));
        release.run();
        release.run();
      } else {
        Runnable release = bulkheads.tryEnterWithoutLock("db");
        withoutLock += release == null ? 0 : 1;
        if (release == null) {
          Ticket ticket = bulkheads.enter("db", false);
          release = ticket.isGranted() ? ticket::finish : null;
        }
        assertThat(release != null).as("step %d", step).isEqualTo(held.size() < max);
        if (release != null) {
          held.add(release);
        }
      }
    }
    assertThat(withoutLock).isGreaterThan(100);
  }

  @Test
  void requestWaitsForAPermitThatWasTakenWithoutTheLock() {
    setMax(2);
    Runnable release = takeAllAfterWorkOf(Duration.ZERO);

    Ticket request = bulkheads.enter(request());
    assertThat(request.isWaiting()).isTrue();

    release.run();
    assertThat(request.isGranted()).isTrue();
    assertThat(running()).isEqualTo(2);
  }

  @Test
  void bulkheadThatRequestsUseTooIsAlwaysAskedUnderTheLock() {
    setMax(2);
    bulkheads.enter(request()).finish();

    assertThat(takeAllAfterWorkOf(Duration.ZERO)).isNull();
  }

  @Test
  void longWorkIsAlwaysTimed() {
    setMax(2);

    assertThat(takeAllAfterWorkOf(Duration.ofMillis(2))).isNull();
  }

  /** Takes one permit under the lock, and returns a second that it took without, if it could. */
  private Runnable takeAllAfterWorkOf(Duration length) {
    Ticket first = bulkheads.enter("db", false);
    time.advance(length);
    first.finish();
    bulkheads.enter("db", false);
    return bulkheads.tryEnterWithoutLock("db");
  }

  private int setMax(int max) {
    var rule =
        new BulkheadRule("db", new Origin("test", 0), Kind.EXACT, max, Waiting.AUTO, Mode.ENFORCE);
    bulkheads.configure(List.of(rule), List.of(), new ThreadLimit(100, 100), Mode.ENFORCE);
    return max;
  }

  private int running() {
    return bulkheads.status().bulkheads().get(0).running();
  }

  private static Claim request() {
    var lane = new Lane("/order", "db", null, null, null, null);
    var client = new Client(Address.UNKNOWN, null, false);
    return new Claim(lane, Priority.NORMAL, "GET", "/order", client, 0, Standing.NONE, 0);
  }
}
