package io.governor.core.pool;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.time.Threads;
import io.governor.core.time.Ticker;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Notices a database that hangs under requests which hold its connections. No borrow fails then, so
 * nothing else would. Slow queries look the same from here, so when none has come back for a while
 * the database is pinged, and only if that hangs too are the requests' connections aborted.
 */
final class HangWatch implements AutoCloseable {
  private static final long LOOK_MILLIS = 250;
  private static final long QUIET_NANOS = SECONDS.toNanos(1);
  private static final long OUTAGE_AFTER_SECONDS = 1;
  private static final long THEN_ABORT_AFTER_SECONDS = 2;

  private final String database;
  private final ConnectionSource source;
  private final Slots slots;
  private final Outage outage;
  private final Ticker clock;
  private volatile long heardAt;
  private volatile @Nullable Thread watcher;
  private boolean closed;

  HangWatch(String database, ConnectionSource source, Slots slots, Outage outage, Ticker clock) {
    this.database = database;
    this.source = source;
    this.slots = slots;
    this.outage = outage;
    this.clock = clock;
    heardAt = clock.nanos();
  }

  /** Starts the watch, unless it runs. A pool that no request uses needs none. */
  void start() {
    if (watcher == null) {
      startThread();
    }
  }

  /** A connection has come back, so the database answered a moment ago. */
  void noteReturned(long now) {
    heardAt = now;
  }

  @Override
  public void close() {
    Thread last;
    synchronized (this) {
      closed = true;
      last = watcher;
    }
    if (last != null) {
      Threads.stop(last);
    }
  }

  private synchronized void startThread() {
    if (watcher == null && !closed) {
      Thread thread = Threads.named("watch-" + database).newThread(this::watch);
      watcher = thread;
      thread.start();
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

  /** The requests' connections that have been out for a while, if none has come back meanwhile. */
  private List<Lease> overdue() {
    long since = clock.nanos() - QUIET_NANOS;
    return heardAt - since > 0
        ? List.of()
        : slots.leases().stream().filter(lease -> lease.isWithRequestSince(since)).toList();
  }

  /** Waits for its ping's end, which the login timeout bounds, so there is one at a time. */
  private void ping() throws InterruptedException {
    var answered = new CountDownLatch(1);
    Threads.named("ping-" + database).newThread(() -> pingAndTell(answered)).start();
    if (answered.await(OUTAGE_AFTER_SECONDS, SECONDS)) {
      heardAt = clock.nanos();
      return;
    }
    if (!overdue().isEmpty()) {
      outage.begin("it does not answer");
    }
    if (!answered.await(THEN_ABORT_AFTER_SECONDS, SECONDS)) {
      overdue().forEach(Lease::abort);
      answered.await();
    }
  }

  private void pingAndTell(CountDownLatch answered) {
    try {
      source.ping();
    } catch (SQLException | RuntimeException refused) {
      // That is an answer too: a database that is full or has stopped does not hang.
    } finally {
      answered.countDown();
    }
  }
}
