package io.governor.core.bulkhead;

import java.util.concurrent.atomic.LongAdder;

/**
 * What is known of the visits to one template, or to one hot path. Any thread may use it: threads
 * that race may lose a cost, which does no harm to an estimate.
 */
public final class PageLoad {
  /** Visits lead on from a page if they cost at least this part of its own cost elsewhere. */
  private static final double ONWARD = 0.25;

  /** The costs are halved after this many requests, so that they follow what visitors do now. */
  private static final int MEMORY = 512;

  /** Its demand follows a second, or the time in which this many requests would fill its share. */
  private static final int MEMORY_REQUESTS = 4;

  /** Whether its requests use a resource that is short. */
  volatile boolean needsWhatIsShort;

  /** Whether it has been seen to bring on the present shortage. */
  volatile boolean crowded;

  /** Whether it asks for or gets so little that newcomers need not wait for it. */
  private volatile boolean modest;

  private final LongAdder heldSinceTick = new LongAdder();

  // The cost a second of the requests that came to the bulkheads, and of those that were held.
  private double asked;
  private double held;
  private long askedAt;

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

  /** A request for it has been answered with a place in line. */
  public void noteHeld() {
    heldSinceTick.increment();
  }

  /**
   * So many requests for it have come to the bulkheads, each at that cost. Those that were held in
   * line count too, or the line would hide the crowd that it holds.
   *
   * @param equalShare the part of the resource that each of its flows would get
   */
  void noteAsked(int count, double cost, double equalShare, long now) {
    double seconds = Math.max(1, MEMORY_REQUESTS * cost / equalShare);
    double kept = asked + held > 0 ? Math.exp((askedAt - now) / 1e9 / seconds) : 0;
    asked = kept * asked + cost * count / seconds;
    held = kept * held + cost * heldSinceTick.sumThenReset() / seconds;
    askedAt = now;
    // A few always pass, or nobody would find out that a slow page has become quick again.
    modest = asked + held < equalShare / 2 || asked < equalShare / 4;
  }

  /**
   * Whether newcomers wait here in a shortage. They need not if the page is within its share and is
   * all that they come for. A page that was overloaded for a moment leaves the line once it is
   * modest again.
   */
  public boolean isBehindTheLine() {
    return needsWhatIsShort && ((crowded && !modest) || leadsOn());
  }

  /** Whether those who begin here go on to other costly pages. */
  boolean leadsOn() {
    return onwardCost > ONWARD * ownCost;
  }
}
