package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.PageLoad;
import io.governor.core.bulkhead.Standing;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.conf.Mode;
import io.governor.core.gate.ProofOfWork;
import io.governor.core.gate.Secret;
import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.page.Pages;
import io.governor.core.page.WaitingPages;
import io.governor.core.page.WaitingPages.Notice;
import io.governor.core.visitor.RecentClients.Known;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** The waiting room under one policy: tells whose request it is, and answers those who wait. */
public final class Reception {
  /** The cookie of a visitor who is inside is renewed this many times in the idle time. */
  private static final int RENEWALS = 8;

  /** An address that has made more requests than this does not tell what one visit costs. */
  private static final int MOST_REQUESTS_OF_ONE = 128;

  /** A browser gets this long for its proof of work, before the page loads again. */
  private static final long WORK_SECONDS = 3;

  /** How a request relates to the line. */
  public enum Asks {
    /** It never waits, though it may be part of a visit. */
    FOR_ANYTHING_ELSE,
    FOR_A_PAGE,
    /** It waits whenever there is a line, since its cost lies in the order that follows. */
    AT_A_GATE
  }

  private final WaitingRoom room;
  private final RoomRule rule;
  private final Clients clients;
  private final VisitorCookie cookie;
  private final ProofOfWork work;
  private final WaitingPages pages;

  public Reception(
      WaitingRoom room,
      RoomRule rule,
      Clients clients,
      Pages pages,
      Secret secret,
      SecureRandom random) {
    this.room = room;
    this.rule = rule;
    this.clients = clients;
    cookie = new VisitorCookie(secret, rule.idle().plus(rule.idle().dividedBy(RENEWALS)));
    work = new ProofOfWork(secret, random);
    this.pages = new WaitingPages(pages, RoomRule.NAME, rule.closed());
  }

  public RoomStatus status() {
    return room.status();
  }

  /** Null if the request is no part of a visit, as far as is known. Never blocks. */
  public @Nullable Arrival receive(
      Request request, Client client, Lane lane, Asks asks, long nanos) {
    long address = room.recent.keyOf(client);
    Known known = room.recent.find(address, rule.idleNanos(), nanos);
    boolean active = room.wakeIfActive(nanos);
    if (!active && known == null && asks != Asks.FOR_A_PAGE) {
      return null;
    }
    var arrival = new Arrival(request, client, lane, asks, address, known, nanos);
    if (!active) {
      arrival.comeInCalm();
    } else if (rule.mode() == Mode.DRY_RUN) {
      arrival.comeInDryRun(room.clock.epochNanos());
    } else {
      arrival.come(room.clock.epochNanos());
    }
    return arrival;
  }

  /** One request's dealings with the room. One thread at a time may use it. */
  public final class Arrival {
    private final Request request;
    private final Client client;
    private final Lane lane;
    private final Asks asks;
    private final long address;
    private final long nanos;
    private @Nullable Known known;
    private Standing standing = Standing.NONE;
    private boolean cookieless;
    private Visitor.@Nullable Inside inside;
    private long ageNanos;
    private @Nullable Header newCookie;
    private @Nullable Reply answer;
    private boolean held;

    private Arrival(
        Request request,
        Client client,
        Lane lane,
        Asks asks,
        long address,
        @Nullable Known known,
        long nanos) {
      this.request = request;
      this.client = client;
      this.lane = lane;
      this.asks = asks;
      this.address = address;
      this.known = known;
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
     * The bulkheads have granted the request, or shed it. If a line has formed since a newcomer
     * came, it gets the place that it would have had.
     *
     * @return whether it now waits
     */
    public boolean joinInstead(boolean granted) {
      if (standing != Standing.NEWCOMER || (granted && !cookieless)) {
        return false;
      }
      long present = room.clock.nanos();
      if (rule.mode() == Mode.ENFORCE && room.wakeIfActive(present) && isBehindTheLine()) {
        long now = room.clock.epochNanos();
        Visitor.Waiting waiting = room.join(address, asksForWork(), now - (present - nanos));
        Visitor.Inside in = granted ? room.tryEnter(waiting.id(), waiting, now) : null;
        if (in != null) {
          cookieless = false;
          admit(in, true, now);
        } else {
          hold(waiting, true, now);
        }
      }
      return answer != null;
    }

    /** The request runs, which tells what visits cost and who is being served. */
    public void noteStart(Ticket ticket) {
      Known from = known;
      if (from == null && asks == Asks.FOR_A_PAGE) {
        from = room.recent.add(address, nanos);
        if (cookieless && inside == null) {
          room.cost.noteEntry(nanos);
        }
      }
      if (inside != null) {
        room.cost.noteRequest(ticket.visitCost(), ageNanos, nanos);
      }
      if (from == null || standing == Standing.NONE) {
        return;
      }
      from.seenAt = nanos;
      if (from.requests < MOST_REQUESTS_OF_ONE) {
        from.requests++;
        noteCost(from, ticket);
      }
      if (cookieless && asks == Asks.FOR_A_PAGE) {
        room.recent.notePage(from);
        long person = room.recent.personalKeyOf(request, client);
        if (person != 0) {
          Known before = room.recent.find(person, rule.idleNanos(), nanos);
          (before != null ? before : room.recent.add(person, nanos)).seenAt = nanos;
        }
      }
    }

    private void noteCost(Known from, Ticket ticket) {
      PageLoad page = ticket.page();
      PageLoad landing = from.landing != null ? from.landing : page;
      from.landing = landing;
      if (landing != null && page != null) {
        landing.noteLedTo(page, ticket.visitCost());
      }
      if (inside == null && (cookieless || standing == Standing.INSIDE)) {
        room.cost.noteRequest(ticket.visitCost(), nanos - from.since, nanos);
      }
    }

    private void comeInCalm() {
      cookieless = true;
      standing = known != null ? Standing.INSIDE : Standing.NEWCOMER;
      if (known == null && room.cost.noteArrival(nanos)) {
        room.crowding.expectShortage();
      }
    }

    /** With no cookies, each address is taken for one visitor. */
    private void comeInDryRun(long now) {
      if (known != null) {
        comeInCalm();
      } else if (asks != Asks.FOR_ANYTHING_ELSE) {
        comeInCalm();
        if (isBehindTheLine()) {
          inside = room.tryEnter(address, null, now);
          held = inside == null;
        }
      }
      if (known != null && room.isInside(address)) {
        room.isStillInside(new Visitor.Inside(address, now, now), now);
      }
    }

    private void come(long now) {
      Visitor visitor = cookie.read(request);
      if (visitor instanceof Visitor.Inside in && room.isStillInside(in, now)) {
        admit(in, now - in.seenAt() > rule.idleNanos() / RENEWALS, now);
      } else if (visitor instanceof Visitor.Waiting out && !room.hasExpired(out, now)) {
        queue(out, now);
      } else if (!isRecognised(now)) {
        queue(null, now);
      }
    }

    /** Whether it was served before the room began to act. If so, its page brings it a cookie. */
    private boolean isRecognised(long now) {
      long person = room.recent.personalKeyOf(request, client);
      Known own = person == 0 ? null : room.recent.find(person, rule.idleNanos(), nanos);
      boolean byAddress = known != null && room.recent.hasUnclaimedVisitor(known);
      Known by = own != null ? own : byAddress ? known : null;
      if (by == null) {
        return false;
      }
      standing = Standing.INSIDE;
      if (asks != Asks.FOR_ANYTHING_ELSE) {
        if (known != null && byAddress) {
          room.recent.claimVisitor(known);
        }
        long id = own != null ? own.key | Long.MIN_VALUE : room.newId();
        var in = new Visitor.Inside(id, Math.max(rule.opensAt(), now - (nanos - by.since)), now);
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
      Visitor.Waiting waiting =
          came != null && hasWorked(came, now) ? room.promote(came, now) : came;
      Visitor.Inside in =
          room.tryEnter(waiting != null ? waiting.id() : room.newId(), waiting, now);
      if (in != null) {
        admit(in, true, now);
      } else if (waiting == null) {
        hold(room.join(address, asksForWork(), now), true, now);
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
      PageLoad page = room.crowding.pageOf(lane, request.method(), request.path(), nanos);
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
      boolean challenges = waiting.owesWork() && rule.closed() == null;
      Notice notice = room.hold(waiting, isNew, challenges ? WORK_SECONDS : 1, now);
      answer =
          pages.reply(
              notice,
              challenges
                  ? work.challenge(cookie.nameOfProof(), scopeOf(waiting), millis(now))
                  : null,
              request);
      if (isNew) {
        setCookie(waiting);
      }
    }

    private boolean asksForWork() {
      return rule.challenge() == RoomRule.Challenge.PROOF_OF_WORK && room.crowding.isShort(nanos);
    }

    private boolean hasWorked(Visitor.Waiting waiting, long now) {
      String proof = waiting.owesWork() ? request.cookie(cookie.nameOfProof()) : null;
      return proof != null && work.isProvenBy(proof, scopeOf(waiting), millis(now));
    }

    private void setCookie(Visitor visitor) {
      Boolean reported = client.proxied() ? clients.reportedSecure(request) : null;
      newCookie = cookie.write(visitor, reported != null ? reported : request.isSecure());
    }
  }

  private static String scopeOf(Visitor.Waiting waiting) {
    return "w " + waiting.id();
  }

  private static long millis(long nanos) {
    return NANOSECONDS.toMillis(nanos);
  }
}
