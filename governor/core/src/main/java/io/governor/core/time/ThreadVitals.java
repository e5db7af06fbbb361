package io.governor.core.time;

/** What the JVM tells of one thread. Any thread may ask. */
public interface ThreadVitals {
  boolean isVirtual();

  /** The processor time that it has used. Negative if the JVM does not tell. */
  long processorNanos();

  /** All that it has ever allocated. Negative if the JVM does not tell. */
  long allocatedBytes();

  /** Identifies the lock or the queue on which it is parked. Zero if there is none. */
  int blocker();

  /** Whether it is asking a pool for a connection. Finding out stops the JVM for a moment. */
  boolean isBorrowing();
}
