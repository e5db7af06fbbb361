package io.governor.core.visitor;

import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.PageLoad;
import io.governor.core.bulkhead.Standing;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.page.WaitingPages.Notice;
import io.governor.core.visitor.RecentClients.Known;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one request is of a visitor who is inside, gets in now, or waits. One thread at a
 * time may use it.
 */
public final class Arrival {
  /** A browser gets this long for its proof of work, before the page loads again. */
  private static final long WORK_SECONDS = 3;

  /** While the line is closed, apps are told to stay away for at least this long. */
  private static final long CLOSED_SECONDS = 15;

  private final WaitingRoom room;
  private final RoomRule rule;
  private final VisitorProtocol protocol;
  private final ClientHistory history;
  private final Request request;
  private final Client client;
  private final Lane lane;
  private final Asks asks;
  private final long nanos;
  private Standing standing = Standing.NONE;

  /** Whether it goes to the fair queue with no cookie, and without having been let in. */
  private boolean asInCalm;

  private Visitor.@Nullable Inside inside;
  private long ageNanos;
  private @Nullable Header newCookie;
  private @Nullable Reply answer;
  private boolean held;
  private @Nullable PageLoad page;

  Arrival(
      WaitingRoom room,
      RoomRule rule,
      VisitorProtocol protocol,
      ClientHistory history,
      Request request,
      Client client,
      Lane lane,
      Asks asks,
      long nanos) {
    this.room = room;
    this.rule = rule;
    this.protocol = protocol;
    this.history = history;
    this.request = request;
    this.client = client;
    this.lane = lane;
    this.asks = asks;
    this.nanos = nanos;
  }

  public Standing standing() {
    return standing;
  }

  /** Who it is by the cookie that it came with, or 0. */
  public long visitor() {
    return inside == null || ageNanos == 0 ? 0 : inside.id();
  }

  /** Whether it has to wait, or in a dry run would have to. */
  public boolean isHeld() {
    return held;
  }

  /** What it is told if it is held in earnest, without the cookie. */
  public @Nullable Reply answer() {
    return answer;
  }

  /** What must be set with its response, whoever makes that. */
  public @Nullable Header cookie() {
    return newCookie;
  }

  /**
   * The bulkheads have granted the request, or shed it. If a line has formed since a newcomer came,
   * it gets the place that it would have had.
   *
   * @return whether it now waits
   */
  public boolean joinInstead(boolean granted) {
    if (standing != Standing.NEWCOMER || (granted && !asInCalm)) {
      return false;
    }
    long present = room.clock.nanos();
    if (rule.mode() != Mode.ENFORCE || !room.wakeIfActive(present) || !isBehindTheLine()) {
      return false;
    }
    long now = room.clock.epochNanos();
    asInCalm = false;
    if (granted && room.leavesNewcomersToTheQueue(now)) {
      admit(room.enterFromTheQueue(now), true, now);
      return false;
    }
    Visitor.Waiting waiting = room.join(history.address, asksForWork(), now - (present - nanos));
    Visitor.Inside in = granted ? room.tryEnter(waiting.id(), waiting, now) : null;
    if (in != null) {
      admit(in, true, now);
    } else {
      hold(waiting, true, now);
    }
    return answer != null;
  }

  /** The request runs, which tells what visits cost and who is being served. */
  public void noteStart(Ticket ticket) {
    Known from = history.entry(asks);
    if (from != null && !history.isKnown() && asInCalm && inside == null) {
      room.cost.noteEntry(nanos);
    }
    if (inside != null) {
      room.cost.noteRequest(ticket, asks == Asks.FOR_A_PAGE, ageNanos, nanos);
    }
    if (from == null || standing == Standing.NONE) {
      return;
    }
    boolean ofOneVisitor = history.noteRequest(from, ticket);
    if (ofOneVisitor && inside == null && (asInCalm || standing == Standing.INSIDE)) {
      room.cost.noteRequest(ticket, asks == Asks.FOR_A_PAGE, nanos - from.since, nanos);
    }
    if (asInCalm && asks == Asks.FOR_A_PAGE) {
      history.notePage(from, request, client);
    }
  }

  void comeInCalm() {
    asInCalm = true;
    standing = history.isKnown() ? Standing.INSIDE : Standing.NEWCOMER;
    if (!history.isKnown()) {
      room.cost.noteArrival(nanos);
    }
  }

  /** With no cookies, each address is taken for one visitor. */
  void comeInDryRun(long now) {
    if (history.isKnown()) {
      comeInCalm();
    } else if (asks != Asks.FOR_ANYTHING_ELSE) {
      comeInCalm();
      if (isBehindTheLine()) {
        inside = room.tryEnter(history.address, null, now);
        held = inside == null;
      }
    }
    if (history.isKnown() && room.isInside(history.address)) {
      room.isStillInside(new Visitor.Inside(history.address, now, now), now);
    }
  }

  void come(long now) {
    VisitorCookie.Content cookie = protocol.cookieOf(request);
    Visitor visitor = null;
    if (cookie != null) {
      room.noteCookie(cookie, now);
      visitor = cookie.visitor();
    }
    if (visitor instanceof Visitor.Inside in && room.isStillInside(in, now)) {
      admit(in, protocol.isDueForRenewal(in, now), now);
    } else if (visitor instanceof Visitor.Waiting out && !room.hasExpired(out, now)) {
      // Whoever got in because a line ended still has its place, and no other cookie.
      if (!room.isOfAnEarlierLine(out) || !isRecognised(now)) {
        queue(out, now);
      }
    } else if (!isRecognised(now)) {
      queue(null, now);
    }
  }

  /** Whether it was served before the room began to act. If so, its page brings it a cookie. */
  private boolean isRecognised(long now) {
    Known by = history.recognise(request, client);
    if (by == null) {
      return false;
    }
    standing = Standing.INSIDE;
    if (asks != Asks.FOR_ANYTHING_ELSE) {
      Visitor.Inside in = history.claim(by, now);
      room.isStillInside(in, now);
      admit(in, true, now);
    }
    return true;
  }

  private void queue(Visitor.@Nullable Waiting came, long now) {
    if (asks == Asks.FOR_ANYTHING_ELSE) {
      return;
    }
    standing = Standing.NEWCOMER;
    if (!isBehindTheLine()) {
      return;
    }
    if (came == null && asks == Asks.FOR_A_PAGE && room.leavesNewcomersToTheQueue(now)) {
      asInCalm = true;
      return;
    }
    Visitor.Waiting waiting =
        came != null && protocol.hasWorked(came, request, now) ? room.promote(came, now) : came;
    Visitor.Inside in = room.tryEnter(waiting != null ? waiting.id() : room.newId(), waiting, now);
    if (in != null) {
      admit(in, true, now);
    } else if (waiting == null) {
      hold(room.join(history.address, asksForWork(), now), true, now);
    } else {
      hold(waiting, false, now);
      if (!waiting.equals(came) || !waiting.hasReturned()) {
        setCookie(new Visitor.Waiting(waiting.id(), waiting.place(), waiting.earned(), true));
      }
    }
  }

  private boolean isBehindTheLine() {
    if (asks == Asks.AT_A_GATE || room.holdsEveryPage()) {
      return true;
    }
    page = room.crowding.pageOf(lane, request.method(), request.path(), nanos);
    return page != null && page.isBehindTheLine();
  }

  private void admit(Visitor.Inside in, boolean renew, long now) {
    standing = Standing.INSIDE;
    inside = in;
    ageNanos = Math.max(0, now - in.enteredAt());
    if (renew) {
      setCookie(new Visitor.Inside(in.id(), in.enteredAt(), now));
    }
  }

  private void hold(Visitor.Waiting waiting, boolean isNew, long now) {
    held = true;
    if (page != null) {
      page.noteHeld();
    }
    long leastPause =
        rule.closed() != null ? CLOSED_SECONDS : protocol.challenges(waiting) ? WORK_SECONDS : 1;
    Notice notice = room.hold(waiting, isNew, leastPause, now);
    answer = protocol.replyTo(waiting, notice, request, now);
    if (isNew) {
      setCookie(waiting);
    }
  }

  private boolean asksForWork() {
    return rule.challenge() == RoomRule.Challenge.PROOF_OF_WORK && room.crowding.isShort(nanos);
  }

  private void setCookie(Visitor visitor) {
    newCookie = protocol.cookieFor(visitor, room.seatsTaken(), request, client);
  }
}
