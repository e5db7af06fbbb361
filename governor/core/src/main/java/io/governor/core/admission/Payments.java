package io.governor.core.admission;

import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Paused;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Step;
import io.governor.core.limit.Charge;
import io.governor.core.time.Ticker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Charges several limits all together or not at all, and says how long to wait for them. Requests,
 * the Java API and a replay all pay by this. It never sleeps: the caller sits out each pause in its
 * own way, and calls {@link #pay} again. One thread at a time may use it.
 */
public final class Payments<D extends Demand> {
  /** One limit's answer, and for how much longer the caller was ready to wait for it. */
  public record Payment<D extends Demand>(D demand, Charge charge, long mayWaitNanos) {
    boolean isEnforced() {
      return !DryRun.appliesTo(demand.mode());
    }
  }

  private final RuleObserver observer;
  private final Ticker clock;
  private final long arrivedAt;
  private final List<Payment<D>> made = new ArrayList<>(2);
  private List<D> due = List.of();
  private boolean hasWaited;

  /** A limit's {@code wait} runs from {@code arrivedAt}, a reading of the clock. */
  public Payments(RuleObserver observer, Ticker clock, long arrivedAt) {
    this.observer = observer;
    this.clock = clock;
    this.arrivedAt = arrivedAt;
  }

  /** Says what the next call of {@link #pay} is for. */
  public void owe(List<D> demands) {
    due = demands;
  }

  /**
   * Charges every limit that is due. It goes on after one has refused, so that a refusal can name
   * the longest wait of all.
   */
  public Outcome pay() {
    return due.isEmpty() ? Step.PROCEED : payAfter(hasWaited ? clock.nanos() - arrivedAt : 0);
  }

  /** The same for a caller that will not wait, so the outcome is never a pause. */
  public Outcome payAtOnce() {
    return payAfter(Long.MAX_VALUE);
  }

  /** The limits' final answers, in the order in which they were due. */
  public List<Payment<D>> made() {
    return made;
  }

  /** The work will not be done: gives back every cost and permit. */
  public void refund() {
    made.forEach(payment -> payment.charge().refund());
  }

  /** The work is done: frees every {@code concurrent} permit. */
  public void close() {
    made.forEach(payment -> payment.charge().close());
  }

  private Outcome payAfter(long waitedNanos) {
    int paidBefore = made.size();
    for (D demand : due) {
      long mayWaitNanos = Math.max(0, demand.quota().waitNanos() - waitedNanos);
      Charge charge =
          demand.limiter().charge(demand.key(), demand.quota(), demand.cost(), mayWaitNanos);
      made.add(new Payment<>(demand, charge, mayWaitNanos));
    }
    List<Payment<D>> attempt = paidBefore == 0 ? made : made.subList(paidBefore, made.size());
    Outcome refusal = refusalOf(attempt);
    if (refusal != null) {
      return refusal;
    }
    due = List.of();
    return delayOf(attempt);
  }

  /** If any limit refused, refunds the others, and tells whether to ask again or to give up. */
  private @Nullable Outcome refusalOf(List<Payment<D>> attempt) {
    Refused worst = null;
    long mayWaitNanos = Long.MAX_VALUE;
    for (Payment<D> payment : attempt) {
      Refusal refusal = payment.charge().refusal();
      if (refusal != null && payment.isEnforced()) {
        // Only a concurrent permit is worth asking for again. When a rate refuses, it has already
        // found the wait too long.
        boolean lacksPermit = refusal.reason() == Reason.TOO_MANY_AT_ONCE;
        mayWaitNanos = Math.min(mayWaitNanos, lacksPermit ? payment.mayWaitNanos() : 0);
        if (worst == null || outlasts(refusal, worst.refusal())) {
          worst = new Refused(refusal, payment.demand()::shownKey);
        }
      }
    }
    if (worst == null) {
      return null;
    }
    for (Payment<D> payment : attempt) {
      payment.charge().refund();
      if (mayWaitNanos == 0 && payment.charge().refusal() != null) {
        payment.demand().noteRefused();
      }
    }
    if (mayWaitNanos == 0) {
      return worst;
    }
    attempt.clear();
    hasWaited = true;
    return new Paused(Math.min(mayWaitNanos, worst.refusal().retryAfterNanos()), worst.refusal());
  }

  /** The longest delay that a limit asks for. Any refusal that is left here is a dry run's. */
  private Outcome delayOf(List<Payment<D>> attempt) {
    Paused longest = null;
    for (Payment<D> payment : attempt) {
      D demand = payment.demand();
      Refusal refusal = payment.charge().refusal();
      long nanos = payment.charge().delayNanos();
      if (refusal != null && DryRun.waives(demand.mode(), refusal, demand::shownKey, observer)) {
        demand.noteRefused();
      } else if (nanos > 0) {
        Refusal otherwise = payment.charge().inPlaceOfDelay();
        if (!DryRun.waivesDelay(demand.mode(), otherwise, observer)
            && (longest == null || nanos > longest.nanos())) {
          longest = new Paused(nanos, otherwise);
        }
      }
    }
    return longest == null ? Step.PROCEED : longest;
  }

  private static boolean outlasts(Refusal one, Refusal other) {
    return other.reason() != Reason.NEVER_FITS
        && (one.reason() == Reason.NEVER_FITS || one.retryAfterNanos() > other.retryAfterNanos());
  }
}
