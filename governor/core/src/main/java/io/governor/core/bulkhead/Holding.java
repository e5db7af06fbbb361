package io.governor.core.bulkhead;

import io.governor.core.learn.UsualTime;

/** One kind of thing that a flow's requests hold, such as threads: how many, and for how long. */
final class Holding {
  /** How long the holds that have ended lasted. */
  final UsualTime nanos = new UsualTime();

  private int count;
  private long sumOfStarts;
  private long changedAt;
  private double heldNanosSinceTick;
  private double average;

  /** How many would be held at once, going only by the holds that ended lately. */
  private double explained;

  private long explainedAt;

  /** When the youngest of the holds that have ended began. */
  private long latestEnded;

  int count() {
    return count;
  }

  /** How many have been held lately, on average. */
  double average() {
    return average;
  }

  void take(long now) {
    advance(now);
    count++;
    sumOfStarts += now;
  }

  /**
   * Ends a hold.
   *
   * @param typical false if it tells nothing about the others, as when its request never ran
   */
  void end(long since, boolean typical, long now) {
    advance(now);
    count--;
    sumOfStarts -= since;
    if (typical) {
      latestEnded = !nanos.isMeasured() || since - latestEnded > 0 ? since : latestEnded;
      double lasted = nanos.add((double) (now - since));
      explained = explained(now) + lasted / memoryNanos();
      explainedAt = now;
    }
  }

  /** Whether a hold that began after that time has ended. */
  boolean hasOvertaken(long since) {
    return nanos.isMeasured() && latestEnded - since > 0;
  }

  /** One of its holds is the other's from now on. */
  void handOver(long since, Holding other, long now) {
    end(since, false, now);
    other.take(now);
    other.sumOfStarts -= now - since;
  }

  /** How long the present holds have lasted, on average. */
  double ageNanos(long now) {
    return count == 0 ? 0 : (double) (count * now - sumOfStarts) / count;
  }

  /**
   * Whether the holds that have ended tell how long the present ones will last. They do not if far
   * more are held than they account for, which is how a hang shows before anything has finished.
   */
  boolean isPredictable(long now) {
    return nanos.isMeasured() && !isFarMore(count, explained(now));
  }

  /** A few holds at once prove nothing, however rare the flow is. */
  static boolean isFarMore(int count, double explained) {
    return count > Math.max(3, Chance.mostOf(explained));
  }

  /** How long the next hold will last. A few that straggle do not count, but a hang does. */
  double expectedNanos(long now) {
    return isPredictable(now) ? nanos.value() : Math.max(nanos.value(), ageNanos(now));
  }

  /** How long a hold lasts as far as is known. Infinite if none has ended, or they seem stuck. */
  double knownNanos(long now) {
    boolean stuck = ageNanos(now) > 2 * nanos.value() && !isPredictable(now);
    return stuck || !nanos.isMeasured() ? Double.POSITIVE_INFINITY : nanos.value();
  }

  /** The part of the present holds that should have ended a while ago, from 0 to 1. */
  double overdueShare(long now) {
    boolean old = ageNanos(now) > nanos.value() + Overload.LONG_WAIT_NANOS;
    return old ? Math.max(0, 1 - explained(now) / count) : 0;
  }

  void tick(long elapsedNanos, double weight, long now) {
    advance(now);
    average += (heldNanosSinceTick / (double) elapsedNanos - average) * weight;
    heldNanosSinceTick = 0;
  }

  private void advance(long now) {
    heldNanosSinceTick += (double) count * (double) (now - changedAt);
    changedAt = now;
  }

  double explained(long now) {
    return explained == 0 ? 0 : explained * Math.exp((double) (explainedAt - now) / memoryNanos());
  }

  private double memoryNanos() {
    return 2 * nanos.value() + 1;
  }
}
