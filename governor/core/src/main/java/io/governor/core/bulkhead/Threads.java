package io.governor.core.bulkhead;

/** The threads of all requests but those of a bulkhead with a written size, which has its own. */
final class Threads extends Resource {
  /**
   * Beyond a stock server's, so many more may be used with each tick. A busy machine makes them no
   * faster, and requests would queue for them where they can be neither ordered nor refused.
   */
  private static final int GROWTH_PER_TICK = 12;

  ThreadLimit limit = new ThreadLimit(ThreadLimit.STOCK, ThreadLimit.STOCK);
  volatile boolean areVirtual;

  /** About how many threads there are: the most that have been in use lately. */
  private double made;

  Threads() {
    super(ResourceKind.THREADS, "threads");
  }

  @Override
  double weightOf(Use use, long now) {
    return use.flow.bulkhead().rule.kind() == BulkheadRule.Kind.EXACT ? 0 : 1;
  }

  @Override
  double mostLoad(Use use, long now) {
    return areVirtual
        ? capacity
        : Math.min(capacity, Math.max(ThreadLimit.STOCK, made + GROWTH_PER_TICK));
  }

  @Override
  void adjustCapacity(long now) {
    capacity = areVirtual ? limit.virtual() : limit.platform();
    made = Math.max(load, made - 1);
  }
}
