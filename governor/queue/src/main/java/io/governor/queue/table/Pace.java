package io.governor.queue.table;

/**
 * A limit as a queue uses it. The receiver counts arrivals, and a call may arrive at any moment
 * while its handler runs, so a slot is held until one window after the handler returns.
 */
public interface Pace {
  /** Takes as many slots as are free, up to {@code most}. Never waits for one. */
  Slots take(int most);

  /** Slots that one batch holds. */
  interface Slots {
    int count();

    /** When {@link #count} is zero, how long until it is worth asking again. */
    long retryAfterNanos();

    /** The handler has returned: {@code used} slots start their window, and the rest are free. */
    void finish(int used);
  }
}
