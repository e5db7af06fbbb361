package io.governor.core.bulkhead;

import io.governor.core.learn.Mean;
import io.governor.core.time.Vitals;

/** Measures the processor time and the memory that one request takes of its thread. */
final class Meter {
  private final Vitals vitals;
  private final long thread;
  private final long nanosBefore;
  private final long bytesBefore;
  private volatile long nanos = -1;
  private volatile long bytes = -1;
  private volatile boolean stopped;

  /** Starts on the request's thread. */
  Meter(Vitals vitals) {
    this.vitals = vitals;
    thread = vitals.currentThread();
    nanosBefore = vitals.processorNanosOf(thread);
    bytesBefore = vitals.allocatedBytesOf(thread);
  }

  /** The thread is about to go on to other work. */
  void stop() {
    if (!stopped) {
      nanos = nanosSoFar();
      bytes = bytesSoFar();
      stopped = true;
    }
  }

  /** Adds the request to its flow's averages, if it has stopped and the JVM could measure it. */
  void report(Flow flow) {
    if (stopped && nanosBefore >= 0 && bytesBefore >= 0) {
      flow.processorNanos.add(damped(nanos, flow.processorNanos));
      flow.allocatedBytes.add((double) bytes);
    }
  }

  /** A request that is still running counts as soon as it has taken more than is usual. */
  void reportSoFar(Flow flow) {
    if (!stopped && nanosBefore >= 0 && bytesBefore >= 0) {
      raise(flow.processorNanos, damped(nanosSoFar(), flow.processorNanos));
      raise(flow.allocatedBytes, (double) bytesSoFar());
    }
  }

  /** One rare long computation must not make all of its flow's requests look heavy. */
  private static double damped(long nanos, Mean mean) {
    return mean.isSettled()
        ? Math.min((double) nanos, Headroom.SLOWER * mean.value())
        : (double) nanos;
  }

  private static void raise(Mean mean, double soFar) {
    if (soFar > mean.value()) {
      mean.add(soFar);
    }
  }

  private long nanosSoFar() {
    return vitals.processorNanosOf(thread) - nanosBefore;
  }

  private long bytesSoFar() {
    return vitals.allocatedBytesOf(thread) - bytesBefore;
  }
}
