package io.governor.tomcat.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.time.Scheduler;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Hands the connections that Governor has answered back to Tomcat's poller when that is awake
 * anyway. Thread-safe.
 *
 * <p>Tomcat wakes the poller for each one, which is a good part of what a refusal costs. In a surge
 * the next request wakes it a moment later. If none does, a timer steps in, and for a while nothing
 * is deferred: the clients may be waiting for just these connections.
 */
final class DeferredRegistrations {
  static final long LONGEST_DELAY_NANOS = MILLISECONDS.toNanos(8);
  static final long REST_NANOS = SECONDS.toNanos(1);

  /** A poller that has slept this long is in no surge. */
  private static final long QUIET_NANOS = LONGEST_DELAY_NANOS / 2;

  private record Deferred(Runnable registration, long since) {}

  /** There is at most one for each connection. */
  private final Queue<Deferred> deferred = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean timerIsSet = new AtomicBoolean();
  private final Scheduler clock;
  private volatile long restsUntil;

  DeferredRegistrations(Scheduler clock) {
    this.clock = clock;
    restsUntil = clock.nanos();
  }

  void defer(Runnable registration) {
    long now = clock.nanos();
    if (now - restsUntil < 0) {
      registration.run();
      return;
    }
    deferred.add(new Deferred(registration, now));
    if (timerIsSet.compareAndSet(false, true)) {
      clock.after(LONGEST_DELAY_NANOS, this::expire);
    }
  }

  /** Call this whenever the poller is awake. */
  void runAll() {
    for (Deferred next; (next = deferred.poll()) != null; ) {
      next.registration.run();
    }
  }

  private void expire() {
    Deferred oldest = deferred.peek();
    long now = clock.nanos();
    if (oldest != null && now - oldest.since > QUIET_NANOS) {
      restsUntil = now + REST_NANOS;
    }
    timerIsSet.set(false);
    runAll();
  }
}
