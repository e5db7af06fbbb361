package io.governor.core.admission;

import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.Priority;
import io.governor.core.gate.Gates;
import io.governor.core.http.Header;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.page.Pages;
import io.governor.core.policy.Route;
import io.governor.core.visitor.Arrival;
import io.governor.core.visitor.Asks;
import io.governor.core.visitor.RoomRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one request through the waiting room. */
final class VisitorStage {
  private static final Refusal IN_LINE =
      new Refusal(Layer.WAITING_ROOM, RoomRule.NAME, Reason.IN_LINE, 0);
  private static final Refusal CLOSED =
      new Refusal(Layer.WAITING_ROOM, RoomRule.NAME, Reason.LINE_CLOSED, 0);

  private final Call call;
  private @Nullable Arrival arrival;

  /** A request comes to the bulkheads again after a login, and is counted only once. */
  private boolean started;

  VisitorStage(Call call) {
    this.call = call;
  }

  /** Those who ask a gate for a challenge or a pass get it in the order of the line. */
  Outcome lookAtGate() {
    boolean asksGate =
        call.barred() == null && !call.policy().gates().isEmpty() && Gates.givesOut(call.request());
    return asksGate
        ? receive(Lane.LEARNED, mayLeadToWhatIsShort() ? Asks.AT_A_GATE : Asks.FOR_A_PAGE)
        : Step.PROCEED;
  }

  /** A crowd at a bulkhead that no gate leads to must not hold up the buyers. */
  private boolean mayLeadToWhatIsShort() {
    String bulkhead = call.enforcement().bulkheads().crowding().onlyShortBulkhead();
    return bulkhead == null
        || call.policy().routes().stream()
            .anyMatch(route -> route.gate() != null && bulkhead.equals(route.bulkhead()));
  }

  /** Holds a newcomer in line, or tells the bulkheads whose request it is. */
  Outcome look(CapacityStage capacity) {
    Boolean byRoute = call.plan().first(Route::waitingRoom);
    if (capacity.priority() == Priority.CRITICAL || Boolean.FALSE.equals(byRoute)) {
      return Step.PROCEED;
    }
    Request request = call.request();
    boolean isPage =
        byRoute != null || (request.method().equals("GET") && Pages.acceptsHtml(request));
    Outcome outcome = receive(capacity.lane(), isPage ? Asks.FOR_A_PAGE : Asks.FOR_ANYTHING_ELSE);
    if (arrival != null) {
      capacity.claimAs(arrival.standing(), arrival.visitor());
    }
    return outcome;
  }

  /**
   * Passes the bulkheads' outcome on, unless a line has formed meanwhile that a newcomer must join.
   */
  Outcome after(Outcome taken, CapacityStage capacity) {
    if (arrival == null || started) {
      return taken;
    }
    boolean granted = taken instanceof Step.Proceed;
    boolean shed = taken instanceof Refused refused && refused.refusal().reason().isOverload();
    if ((granted || shed) && arrival.joinInstead(granted)) {
      return new Refused(refusal());
    }
    if (granted) {
      started = true;
      capacity.withTicket(arrival::noteStart);
    }
    return taken;
  }

  /** What a request that is held in line is told. */
  @Nullable Reply answer() {
    return arrival == null ? null : arrival.answer();
  }

  @Nullable Header cookie() {
    return arrival == null ? null : arrival.cookie();
  }

  /**
   * Adds the waiting room's cookie, if one is due, to one of Governor's own replies. No cache may
   * then keep that reply.
   */
  Reply withCookie(Reply reply) {
    Header cookie = cookie();
    if (cookie == null) {
      return reply;
    }
    return reply.headers().contains(Header.NO_STORE)
        ? reply.with(List.of(cookie))
        : new Reply(
                reply.status(),
                reply.headers().stream().filter(h -> !Header.directsCaches(h.name())).toList(),
                reply.body())
            .with(List.of(Header.NO_STORE, cookie));
  }

  private Outcome receive(Lane lane, Asks asks) {
    if (!call.policy().waitingRoom().enabled()
        || call.policy().clients().unlimited().contains(call.client().address())) {
      return Step.PROCEED;
    }
    arrival =
        call.enforcement()
            .reception()
            .receive(call.request(), call.client(), lane, asks, call.arrivedAt());
    if (arrival == null || !arrival.isHeld()) {
      return Step.PROCEED;
    }
    return call.isWaived(refusal(), call.policy().waitingRoom().mode())
        ? Step.PROCEED
        : new Refused(refusal());
  }

  private Refusal refusal() {
    return call.policy().waitingRoom().closed() == null ? IN_LINE : CLOSED;
  }
}
