package io.governor.core.admission;

import io.governor.core.admission.Outcome.Paused;
import io.governor.core.admission.Outcome.Queued;
import io.governor.core.admission.Outcome.Refused;
import io.governor.core.bulkhead.Bulkhead;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.LaneRule;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.conf.Mode;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import io.governor.core.learn.Template;
import io.governor.core.policy.Route;
import io.governor.core.policy.Shedding;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.Pool;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request's dealings with capacity: degradation, and then the bulkhead and lane that the conf
 * gives it, or else learned ones.
 */
final class Seat {
  private static final long LOOK_AGAIN_NANOS = 100_000_000;
  private static final long SHED_RETRY_NANOS = 2_000_000_000L;

  final String bulkheadName;
  final Borrower borrower;

  private final Call call;
  private final LaneRule lane;
  private final Bulkhead bulkhead;
  private final @Nullable Pool pool;
  private final @Nullable Template template;
  private volatile @Nullable Ticket ticket;
  private boolean shed;
  private boolean borrowed;

  Seat(Call call) {
    this.call = call;
    Layers layers = call.layers();
    LaneRule written = call.plan().lane();
    if (written != null) {
      template = null;
      lane = written;
      bulkheadName = call.plan().bulkhead();
    } else {
      Request request = call.request();
      template =
          layers
              .learner()
              .arrive(
                  request.method(), request.path(), layers.pressure()::isCalm, call.arrivedAt());
      lane = template.lane().at(call.plan().priority());
      String learned = layers.learner().poolFor(template, request.path());
      bulkheadName =
          learned != null && layers.pools().containsKey(learned) ? learned : BulkheadRule.WORKERS;
    }
    bulkhead = layers.bulkhead(bulkheadName);
    pool = layers.pools().get(bulkheadName);
    borrower = new Borrower(pool, template == null ? null : this::noteBorrow);
  }

  /** Sheds the request if its route says so. One of low priority may wait for calm instead. */
  Outcome degrade() {
    Route route = call.plan().routeWith(Route::underPressure);
    Shedding shedding = route == null ? null : route.underPressure();
    if (route == null || shedding == null || !call.layers().pressure().isOn()) {
      return Outcome.PASSED;
    }
    if (!shed && call.layers().chance().getAsDouble() * 100 < shedding.servedPercent()) {
      return Outcome.PASSED;
    }
    var refusal = new Refusal(Layer.DEGRADATION, route.name(), Reason.SHED, SHED_RETRY_NANOS);
    if (call.policy().mode() == Mode.DRY_RUN) {
      return call.letThrough(refusal);
    }
    if (!shed) {
      shed = true;
      bulkhead.noteShed(lane);
    }
    Duration patience = lane.priority() == Priority.LOW ? lane.waiting().patience() : null;
    long left = patience == null ? 0 : patience.toNanos() - call.waitedNanos();
    return left > 0 ? new Paused(Math.min(left, LOOK_AGAIN_NANOS), refusal) : new Refused(refusal);
  }

  /** Asks for a permit, the first time; after that, tells how the asking went. */
  Outcome take(long lagNanos) {
    Ticket asked = ticket;
    if (asked == null) {
      if (pool != null && pool.outage() != null && needsPool(pool)) {
        return new Refused(pool.unavailable());
      }
      asked = bulkhead.enter(lane, call.client(), lagNanos, true);
      ticket = asked;
    }
    if (asked.isWaiting()) {
      return new Queued(asked.decided());
    }
    Refusal refusal = asked.refusal();
    if (refusal == null) {
      return Outcome.PASSED;
    }
    return asked.isAdmitted() ? call.letThrough(refusal) : new Refused(refusal);
  }

  /** The application has done the request's work. A failure for want of a pool teaches nothing. */
  void finish(long now) {
    Ticket held = ticket;
    if (held == null || !held.isAdmitted() || borrower.refusal() != null) {
      leave();
      return;
    }
    held.finish(borrower.use());
    if (template != null) {
      call.layers()
          .learner()
          .finish(template, call.request().path(), now - held.admittedAt(), borrowed);
    }
  }

  boolean keepsOthersOut() {
    Ticket held = ticket;
    return held != null && bulkhead.isWanted(held);
  }

  /** Gives up the permit or the place, with nothing learned. Any thread may call this. */
  void leave() {
    Ticket held = ticket;
    if (held != null) {
      held.close();
    }
  }

  /** Only a route can say so: a learned template may hold pages that need no database. */
  private boolean needsPool(Pool lost) {
    return lost.rule().bulkhead().mode() == Mode.ENFORCE && template == null;
  }

  private void noteBorrow(Pool from) {
    if (template != null && !borrowed) {
      borrowed = true;
      call.layers().learner().borrows(template, call.request().path(), from.rule().name());
    }
  }
}
