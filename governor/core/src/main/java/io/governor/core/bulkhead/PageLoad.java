package io.governor.core.bulkhead;

/**
 * What is known of the visits to one template, or to one hot path. Any thread may use it: threads
 * that race may lose a cost, which does no harm to an estimate.
 */
public final class PageLoad {
  /** Visits lead on from a page if they cost at least this part of its own cost elsewhere. */
  private static final double ONWARD = 0.25;

  /** The costs are halved after this many requests, so that they follow what visitors do now. */
  private static final int MEMORY = 512;

  /** Whether its requests use a resource that is short. */
  volatile boolean needsWhatIsShort;

  /** Whether it has been seen to bring on the present shortage. */
  volatile boolean crowded;

  private double ownCost;
  private double onwardCost;
  private int requests;

  PageLoad() {}

  /** A visit that began here has made a request to that page, at that cost. */
  public void noteLedTo(PageLoad page, double cost) {
    if (page == this) {
      ownCost += cost;
    } else {
      onwardCost += cost;
    }
    if (++requests >= MEMORY) {
      requests = 0;
      ownCost /= 2;
      onwardCost /= 2;
    }
  }

  /**
   * Whether newcomers wait here in a shortage. They need not if the page stays within its share and
   * is all that they come for.
   */
  public boolean isBehindTheLine() {
    return needsWhatIsShort && (crowded || onwardCost > ONWARD * ownCost);
  }
}
