package io.governor.core.limit;

import io.governor.core.http.Refusal;
import io.governor.queue.table.Pace;

/** Takes a queue's slots from a limit. A batch counts as one request towards {@code concurrent}. */
record LimitPace(Limiter limiter) implements Pace {
  @Override
  public Slots take(int most) {
    Quota quota = limiter.rule().quota();
    int wanted = (int) Math.max(0, Math.min(most, quota.capacity()));
    while (true) {
      Charge charge = limiter.hold(quota, wanted);
      Refusal refusal = charge.refusal();
      if (refusal == null) {
        return new Batch(wanted, 0, charge);
      }
      if (wanted <= 1 || refusal.reason() != Refusal.Reason.OVER_RATE) {
        return new Batch(0, refusal.retryAfterNanos(), charge);
      }
      // Asks for what is free. With nothing free it asks for one, to learn when the first will be.
      wanted = charge.remaining() < wanted ? (int) Math.max(1, charge.remaining()) : 1;
    }
  }

  private record Batch(int count, long retryAfterNanos, Charge charge) implements Slots {
    @Override
    public void finish(int used) {
      charge.keep(Math.max(0, Math.min(used, count)));
    }
  }
}
