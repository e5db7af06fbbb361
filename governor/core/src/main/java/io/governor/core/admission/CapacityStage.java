package io.governor.core.admission;

import io.governor.core.bulkhead.Claim;
import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.Shortage;
import io.governor.core.bulkhead.Standing;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Paused;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.policy.Route;
import io.governor.core.policy.Shedding;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.Pool;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds capacity for one request: first degradation, and then the bulkheads. */
final class CapacityStage {
  private static final long LOOK_AGAIN_NANOS = 100_000_000;
  private static final long SHED_RETRY_NANOS = 2_000_000_000L;

  final Borrower borrower = new Borrower(() -> this.ticket);

  private final Call call;
  private Claim claim;
  private volatile @Nullable Ticket ticket;

  /** A dry run's refusal is counted once, though the request comes here again after a login. */
  private @Nullable Ticket counted;

  private boolean shed;
  private boolean pausing;

  CapacityStage(Call call, long lagNanos) {
    this.call = call;
    Request request = call.request();
    Priority priority = call.policy().priorityOf(call.plan(), request, call.client());
    claim =
        new Claim(
            call.plan().lane(),
            priority,
            request.method(),
            request.path(),
            call.client(),
            lagNanos,
            Standing.NONE,
            0);
  }

  /** Sheds the request if its route says so. One of low priority may wait for calm instead. */
  Outcome degrade() {
    Route route = call.plan().routeWith(Route::underPressure);
    Shedding shedding = route == null ? null : route.underPressure();
    if (route == null || shedding == null || !call.enforcement().pressure().isOn()) {
      return Step.PROCEED;
    }
    if (!shed && call.enforcement().chance().getAsDouble() * 100 < shedding.servedPercent()) {
      return Step.PROCEED;
    }
    var refusal = new Refusal(Layer.DEGRADATION, route.name(), Reason.SHED, SHED_RETRY_NANOS);
    if (call.isWaived(refusal, call.policy().mode())) {
      return Step.PROCEED;
    }
    if (!shed) {
      shed = true;
      call.enforcement().bulkheads().noteShed(claim);
    }
    Duration patience = claim.priority() == Priority.LOW ? claim.lane().patience() : null;
    long left = patience == null ? 0 : patience.toNanos() - call.waitedNanos();
    return left > 0 ? new Paused(Math.min(left, LOOK_AGAIN_NANOS), refusal) : new Refused(refusal);
  }

  Lane lane() {
    return claim.lane();
  }

  Priority priority() {
    return claim.priority();
  }

  /** Tells the bulkheads that the request is part of a visit, and whose. See {@link Claim}. */
  void claimAs(Standing standing, long visitor) {
    claim = claim.of(standing, visitor);
  }

  /** The first call asks the bulkheads for a ticket. Later calls tell what has become of it. */
  Outcome take() {
    Ticket asked = ticket;
    if (asked == null || pausing) {
      // An outage refuses only requests whose route names the pool. A learned template may also
      // cover pages that need no database.
      String named = claim.lane().bulkhead();
      Pool pool = named == null ? null : call.enforcement().pools().get(named);
      if (pool != null
          && pool.outage() != null
          && !DryRun.appliesTo(pool.rule().bulkhead().mode())) {
        return new Refused(pool.unavailable());
      }
      pausing = false;
      asked = call.enforcement().bulkheads().enter(claim);
      ticket = asked;
    }
    if (asked.isWaiting()) {
      return new Step.Wait(asked.decided());
    }
    Refusal refusal = asked.refusal();
    if (refusal == null || asked == counted) {
      return Step.PROCEED;
    }
    counted = asked;
    return call.isWaived(refusal, DryRun.modeOf(asked)) ? Step.PROCEED : new Refused(refusal);
  }

  /** Gives the ticket back while a limit delays the request after its login. */
  void pause() {
    withTicket(Ticket::close);
    pausing = true;
  }

  /**
   * The application has done the request's work. If it failed for want of a connection, its time is
   * not taken as a sample.
   */
  void finish() {
    withTicket(borrower.refusal() == null ? Ticket::finish : Ticket::close);
  }

  @Nullable String bulkheadName() {
    Ticket held = ticket;
    return held == null ? claim.lane().bulkhead() : held.bulkheadName();
  }

  /** The resource that last kept requests like this one waiting. */
  @Nullable Shortage shortage() {
    Ticket held = ticket;
    return held == null ? null : held.shortage();
  }

  boolean keepsOthersOut() {
    Ticket held = ticket;
    return held != null && held.keepsOthersOut();
  }

  /** Does something with the ticket, if one has been asked for. Any thread may call this. */
  void withTicket(Consumer<Ticket> action) {
    Ticket held = ticket;
    if (held != null) {
      action.accept(held);
    }
  }
}
