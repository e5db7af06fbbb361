package io.governor.bench.simulation;

/**
 * What one request does, in this order.
 *
 * @param heldBytes kept on the heap until it leaves its thread
 * @param before time on its thread, as for an outside service
 * @param query time with a connection; zero if it needs none
 * @param row the row that the query locks, or {@link #NO_ROW}
 * @param after time on its thread once the connection is returned, as for a download
 * @param async time without a thread, as for a long poll
 */
record Work(
    double compute,
    long heldBytes,
    double before,
    double query,
    int row,
    double after,
    double async) {
  static final int NO_ROW = -1;
  static final Work NOTHING = new Work(0, 0, 0, 0, NO_ROW, 0, 0);

  static Work ofQuery(double seconds) {
    return NOTHING.withQuery(seconds);
  }

  /** How long it takes on an idle server. */
  double seconds() {
    return threadSeconds() + async;
  }

  double threadSeconds() {
    return compute + before + query + after;
  }

  Work times(double factor) {
    return new Work(
        compute * factor, heldBytes, before * factor, query * factor, row, after * factor, async);
  }

  Work withCompute(double seconds) {
    return new Work(seconds, heldBytes, before, query, row, after, async);
  }

  Work holding(long bytes) {
    return new Work(compute, bytes, before, query, row, after, async);
  }

  Work withBefore(double seconds) {
    return new Work(compute, heldBytes, seconds, query, row, after, async);
  }

  Work withQuery(double seconds) {
    return new Work(compute, heldBytes, before, seconds, row, after, async);
  }

  Work locking(int lockedRow) {
    return new Work(compute, heldBytes, before, query, lockedRow, after, async);
  }

  Work withAfter(double seconds) {
    return new Work(compute, heldBytes, before, query, row, seconds, async);
  }

  Work withAsync(double seconds) {
    return new Work(compute, heldBytes, before, query, row, after, seconds);
  }
}
