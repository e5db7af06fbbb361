package io.governor.core.learn;

/** A count that halves every four seconds or so. Threads that race may lose counts. */
class RecentCount {
  private int count;
  private int period;

  int get(long now) {
    int halvings = periodOf(now) - period;
    return halvings < 0 || halvings >= Integer.SIZE ? 0 : count >> halvings;
  }

  int add(int more, long now) {
    count = get(now) + more;
    period = periodOf(now);
    return count;
  }

  private static int periodOf(long now) {
    return (int) (now >> Integer.SIZE);
  }
}
