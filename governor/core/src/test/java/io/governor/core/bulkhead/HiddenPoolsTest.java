package io.governor.core.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.time.JvmVitals;
import io.governor.core.time.ManualTime;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real threads wait for a real pool, while the ticks come by hand. */
class HiddenPoolsTest {
  private static final int REQUESTS = 10;

  private final ManualTime time = new ManualTime();
  private final Bulkheads bulkheads = new Bulkheads(new WaitSlots(10), time, new JvmVitals(), 1);
  private final CountDownLatch end = new CountDownLatch(1);
  private final List<Thread> threads = new ArrayList<>();
  private final HikariDataSource pool = new HikariDataSource();
  private int clients;

  @BeforeEach
  void configure() throws Exception {
    var workers = BulkheadRule.workers(new Origin("test", 0), Mode.ENFORCE);
    bulkheads.configure(List.of(workers), List.of(), new ThreadLimit(100, 100), Mode.ENFORCE);
    for (int i = 0; i < REQUESTS; i++) {
      enter().close(); // The path is learned, so that all of the test's requests are one flow.
    }
    pool.setJdbcUrl("jdbc:h2:mem:");
    pool.setMaximumPoolSize(3);
    pool.getConnection().close();
    await().until(() -> pool.getHikariPoolMXBean().getIdleConnections() == 3);
  }

  @AfterEach
  void close() throws InterruptedException {
    finishAll();
    pool.close();
  }

  @Test
  void poolIsSizedByThoseWhoDoNotWaitAndLimitsNoMoreAfterwards() throws InterruptedException {
    runAll(this::holdConnection);

    assertThat(hiddenPools()).singleElement().extracting(ResourceStatus::capacity).isEqualTo(3.0);
    try (Ticket next = enter()) {
      assertThat(next.isWaiting()).isTrue();
    }

    finishAll();
    tick(100);
    assertThat(hiddenPools()).isEmpty();
  }

  @Test
  void requestsThatHaveNoThreadYetDoNotEnlargeThePool() throws InterruptedException {
    runAll(this::holdConnection);
    List<Ticket> parked = List.of(enter(), enter(), enter());
    for (Thread waiting : threads.subList(4, REQUESTS)) {
      waiting.interrupt();
      waiting.join();
    }
    assertThat(parked).allMatch(Ticket::isGranted);

    tick(20);

    assertThat(hiddenPools()).singleElement().extracting(ResourceStatus::capacity).isEqualTo(3.0);
  }

  @Test
  void blockingLongPollsAreNoPool() {
    enter(); // One that is at work and does not wait would look like the holder of a pool of one.
    runAll(this::awaitEnd);

    assertThat(hiddenPools()).isEmpty();
    try (Ticket next = enter()) {
      assertThat(next.isGranted()).isTrue();
    }
  }

  private void runAll(Callable<?> work) {
    for (int i = 0; i < REQUESTS; i++) {
      start(work);
      // One at a time, so that those who wait are the newest.
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> threads.stream().allMatch(t -> LockSupport.getBlocker(t) != null));
    }
    tick(3);
  }

  private void start(Callable<?> work) {
    Ticket ticket = enter();
    var thread =
        new Thread(
            new FutureTask<>(
                () -> {
                  ticket.enterThread();
                  try {
                    return work.call();
                  } finally {
                    ticket.leaveThread(false);
                    ticket.finish();
                  }
                }));
    threads.add(thread);
    thread.start();
  }

  private boolean holdConnection() throws Exception {
    try (Connection unused = pool.getConnection()) {
      return awaitEnd();
    }
  }

  private boolean awaitEnd() throws InterruptedException {
    end.await();
    return true;
  }

  private void finishAll() throws InterruptedException {
    end.countDown();
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private Ticket enter() {
    var client = new Client(Address.parse("10.0.0." + ++clients), null, false);
    return bulkheads.enter(
        new Claim(Lane.LEARNED, Priority.NORMAL, "GET", "/order", client, 0, Standing.NONE, 0));
  }

  private void tick(int times) {
    for (int i = 0; i < times; i++) {
      time.advanceNanos(Bulkheads.TICK_NANOS);
    }
  }

  private List<ResourceStatus> hiddenPools() {
    return bulkheads.status().resources().stream()
        .filter(resource -> resource.shortage().isOfHiddenPool())
        .toList();
  }
}
