package io.governor.core.bulkhead;

import io.governor.core.time.ThreadVitals;

/** Measures the processor time and the memory that one request takes of its thread. */
final class Meter {
  private final ThreadVitals thread;
  private final long nanosBefore;
  private final long bytesBefore;
  private volatile long nanos = -1;
  private volatile long bytes = -1;
  private volatile boolean stopped;

  /** Starts on the request's thread. */
  Meter(ThreadVitals thread) {
    this.thread = thread;
    nanosBefore = thread.processorNanos();
    bytesBefore = thread.allocatedBytes();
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
      double usedNanos = (double) nanosSoFar();
      double usedBytes = (double) bytesSoFar();
      if (usedNanos > flow.processorNanos.value()) {
        flow.processorNanos.add(usedNanos);
      }
      if (usedBytes > flow.allocatedBytes.value()) {
        flow.allocatedBytes.add(usedBytes);
      }
    }
  }

  private long nanosSoFar() {
    return thread.processorNanos() - nanosBefore;
  }

  private long bytesSoFar() {
    return thread.allocatedBytes() - bytesBefore;
  }
}
