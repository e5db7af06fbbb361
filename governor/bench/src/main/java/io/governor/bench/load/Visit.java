package io.governor.bench.load;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One browser's way through a site, on a real server or in a simulation. Times are in seconds from
 * the start of the run.
 */
public final class Visit {
  /**
   * How visitors behave.
   *
   * @param steps how many requests make a whole visit
   * @param think the mean time between an answer and the next request
   * @param persistence for how long a visit comes back when {@code Retry-After} says
   * @param keepsCookies false for a crawler
   */
  public record Manner(int steps, double think, double persistence, boolean keepsCookies) {
    public static final Manner CRAWLER = new Manner(1, 0, 0, false);

    /** Five requests, 400 ms apart, of which one that is not served ends the visit. */
    public static final Manner HASTY = new Manner(5, 0.4, 0, true);

    public Manner persisting(double seconds) {
      return new Manner(steps, think, seconds, keepsCookies);
    }
  }

  final double began;
  double enteredAt = Double.NaN;

  /** Whether a request was not served, after an earlier one had been. */
  boolean bumped;

  private final Manner manner;
  private int step;
  private @Nullable String cookie;

  public Visit(Manner manner, double began) {
    this.manner = manner;
    this.began = began;
  }

  public double began() {
    return began;
  }

  /** The number of the request that is due, from 0. */
  public int step() {
    return step;
  }

  public boolean isComplete() {
    return step == manner.steps;
  }

  /** The value of its {@code Cookie} header, if it has one. The site sets only one cookie. */
  public @Nullable String cookie() {
    return cookie;
  }

  public void keep(String setCookie) {
    int end = setCookie.indexOf(';');
    cookie = !manner.keepsCookies ? null : end < 0 ? setCookie : setCookie.substring(0, end);
  }

  /** Takes a request's result, and tells how long until the next; or NaN, if the visit is over. */
  public double pauseAfter(boolean served, long retryAfter, double now, RandomGenerator random) {
    if (served) {
      enteredAt = step++ == 0 ? now : enteredAt;
      return isComplete() ? Double.NaN : manner.think * (0.5 + random.nextDouble());
    }
    bumped |= step > 0;
    double pause = Math.max(1, retryAfter) * (1 + random.nextDouble() / 5);
    return now + pause < (step == 0 ? began : enteredAt) + manner.persistence ? pause : Double.NaN;
  }
}
