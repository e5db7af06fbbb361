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
      flow.processorNanos.add((double) nanos);
      flow.allocatedBytes.add((double) bytes);
    }
  }

  /** A request that is still running counts as soon as it has taken more than is usual. */
  void reportSoFar(Flow flow) {
    if (!stopped && nanosBefore >= 0 && bytesBefore >= 0) {
      raise(flow.processorNanos, nanosSoFar());
      raise(flow.allocatedBytes, bytesSoFar());
    }
  }

  private static void raise(Mean mean, long soFar) {
    if (soFar > mean.value()) {
      mean.add((double) soFar);
    }
  }

  private long nanosSoFar() {
    return vitals.processorNanosOf(thread) - nanosBefore;
  }

  private long bytesSoFar() {
    return vitals.allocatedBytesOf(thread) - bytesBefore;
  }
}
