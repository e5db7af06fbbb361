package io.governor.core.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.time.Threads;
import io.governor.core.time.Ticker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code hang-timeout}. When no connection has come back for half of it, the database is
 * pinged, and if that gets no answer in the other half, the requests' connections are aborted.
 *
 * <p>It is off unless the conf asks for it, since a busy PgBouncer keeps a ping waiting just as a
 * hung database does.
 */
final class HangDetector implements AutoCloseable {
  private static final long LOOK_MILLIS = 100;

  /** A ping that fails later than this has timed out, which is no answer. */
  private static final long REFUSAL_NANOS = SECONDS.toNanos(1);

  private final String database;
  private final ConnectionSource source;
  private final Outage outage;
  private final Ticker clock;

  /**
   * The leases of the requests that hold a connection, so there are at most as many as the pool's
   * size.
   */
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();

  private volatile long halfTimeoutNanos;
  private volatile long heardAt;
  private @Nullable Thread watcher;

  HangDetector(String database, ConnectionSource source, Outage outage, Ticker clock) {
    this.database = database;
    this.source = source;
    this.outage = outage;
    this.clock = clock;
    heardAt = clock.nanos();
  }

  /** Sets the timeout. Null turns the watch off. */
  synchronized void configure(@Nullable Duration timeout) {
    halfTimeoutNanos = timeout == null ? 0 : timeout.toNanos() / 2;
    if (timeout == null) {
      close();
    } else if (watcher == null) {
      watcher = Threads.named("watch-" + database).newThread(this::watch);
      watcher.start();
    }
  }

  void add(Lease lease) {
    if (halfTimeoutNanos > 0 && lease.borrower != null) {
      leases.add(lease);
    }
  }

  void remove(Lease lease) {
    if (leases.remove(lease) && lease.wasAnswered()) {
      heardAt = clock.nanos();
    }
  }

  @Override
  public synchronized void close() {
    if (watcher != null) {
      Threads.stop(watcher);
      watcher = null;
    }
  }

  private void watch() {
    try {
      while (true) {
        Thread.sleep(LOOK_MILLIS);
        if (!overdue().isEmpty()) {
          ping();
        }
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * The leases that are older than half of the timeout, provided that no connection has been
   * returned in that time.
   */
  private List<Lease> overdue() {
    long since = clock.nanos() - halfTimeoutNanos;
    return heardAt - since > 0
        ? List.of()
        : leases.stream().filter(lease -> since - lease.gotAt >= 0).toList();
  }

  /**
   * Returns only when the ping has ended, so one runs at a time. The login timeout bounds that
   * wait.
   */
  private void ping() throws InterruptedException {
    var answered = new CountDownLatch(1);
    Thread ping = Threads.named("ping-" + database).newThread(() -> pingAndTell(answered));
    ping.start();
    if (answered.await(halfTimeoutNanos, NANOSECONDS)) {
      heardAt = clock.nanos();
      return;
    }
    do {
      for (Lease lease : overdue()) {
        outage.begin("it does not answer");
        leases.remove(lease);
        lease.abort();
      }
      ping.join(LOOK_MILLIS);
    } while (ping.isAlive());
  }

  private void pingAndTell(CountDownLatch answered) {
    long startedAt = clock.nanos();
    try {
      source.ping();
      answered.countDown();
    } catch (SQLException | RuntimeException e) {
      if (clock.nanos() - startedAt < REFUSAL_NANOS) {
        answered.countDown(); // A database that is full or has stopped does not hang.
      }
    }
  }
}
