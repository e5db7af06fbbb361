package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.bulkhead.Crowding;
import io.governor.core.page.WaitingPages.Notice;
import io.governor.core.time.Scheduler;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gets in, and when the others should ask again. It outlives reloads. Thread-safe;
 * never blocks. See the package's note.
 *
 * <p>A parameter named {@code now} is the date in nanoseconds, as cookies have it.
 */
public final class WaitingRoom {
  private static final long TICK_NANOS = MILLISECONDS.toNanos(100);

  /** An opening lasts at least this long, in which those who came early come back. */
  private static final long OPENING_NANOS = SECONDS.toNanos(10);

  /** One who does no work under a challenge is put back this much, and twice the present wait. */
  private static final double PENALTY_SECONDS = 10;

  /** While people are in line or inside, one of them shows a cookie at least this often. */
  private static final long COOKIE_NANOS = SECONDS.toNanos(3);

  final Scheduler clock;
  final Crowding crowding;
  final RecentClients recent;
  final VisitCost cost;

  private final Line line = new Line();
  private final EntryRate rate = new EntryRate();
  private final Places places;
  private final Occupants occupants;
  private final Hasher64 hasher;

  private final AtomicLong serial = new AtomicLong();
  private final AtomicLong lastOwing = new AtomicLong();
  private volatile RoomRule rule = RoomRule.OFF;
  private volatile int nodes = 1;
  private volatile boolean ticking;

  /** When the room last began to act, and when a client last showed it a cookie. */
  private volatile long activeSince;

  private volatile long cookieSeenAt;

  /** Whether an opening is ahead, or its line has not been served yet. */
  private volatile boolean opening;

  private volatile WaitEstimate estimate = new WaitEstimate(rate.usualPerSecond(), 0);

  /** The seed keeps outsiders from telling which clients share a slot, and from picking lots. */
  public WaitingRoom(Crowding crowding, Scheduler clock, long seed) {
    this.crowding = crowding;
    this.clock = clock;
    hasher = Hashing.komihash5_0(seed);
    recent = new RecentClients(hasher);
    cost = new VisitCost(crowding, clock.nanos());
    places = new Places(clock.epochNanos());
    occupants = new Occupants(clock.epochNanos());
  }

  /** Applies a conf, for one of so many nodes. Those who wait keep their places. */
  public synchronized void configure(RoomRule next, int nodeCount) {
    rule = next;
    nodes = nodeCount;
    if (clock.epochNanos() < next.opensAt()) {
      recent.clear();
    }
    opening = next.enabled() && clock.epochNanos() < next.opensAt() + next.idleNanos();
    wakeIfActive(clock.nanos());
  }

  public synchronized RoomStatus status() {
    long nanos = clock.nanos();
    long now = clock.epochNanos();
    occupants.dropIdle(rule, now);
    Line.View view = line.view();
    double waiting = view.ownPart(view.places().length, nodes);
    boolean waits = view.length() >= 1 || now < rule.opensAt();
    return new RoomStatus(
        isActive(nanos),
        occupants.count(),
        Math.round(waiting),
        cost.entriesInLastSecond(nanos),
        waits ? Math.round(estimate.seconds(view, waiting, rule, now)) : 0,
        crowding.isShort(nanos) ? crowding.shortOf() : null);
  }

  /** Whether the room acts, as opposed to calm. */
  boolean wakeIfActive(long nanos) {
    boolean active = isActive(nanos);
    if (active && !ticking) {
      wake();
    }
    return active;
  }

  /** Whether every page waits, and not only those that need a resource that is short. */
  boolean holdsEveryPage() {
    return opening || rule.maxVisitors() != null || rule.closed() != null;
  }

  long newId() {
    return hasher.hashLongToLong(serial.incrementAndGet()) | Long.MIN_VALUE;
  }

  /** What a cookie that is set now should say of this node's seats. */
  int seatsTaken() {
    return occupants.seatsTaken();
  }

  /** A client has shown a cookie. */
  void noteCookie(VisitorCookie.Content cookie, long now) {
    // Every waiter comes here, so the time is written seldom.
    if (now - cookieSeenAt > TICK_NANOS) {
      cookieSeenAt = now;
    }
    if (occupants.tellsOfForgottenSeats(cookie, rule)) {
      synchronized (this) {
        occupants.inherit(cookie.seatsTaken());
      }
    }
  }

  /** Notes a request by a visitor who was let in, and tells whether that still holds. */
  synchronized boolean isStillInside(Visitor.Inside visitor, long now) {
    boolean inside =
        visitor.enteredAt() >= rule.opensAt()
            && (now - visitor.seenAt() < rule.idleNanos() || occupants.contains(visitor.id()));
    if (inside) {
      occupants.note(visitor, false, now);
    }
    return inside;
  }

  synchronized boolean isInside(long id) {
    return occupants.contains(id);
  }

  boolean hasExpired(Visitor.Waiting visitor, long now) {
    return places.hasExpired(visitor.place(), now);
  }

  /** Whether the place was given in a line that has ended since. */
  boolean isOfAnEarlierLine(Visitor.Waiting visitor) {
    return visitor.earned() < activeSince;
  }

  /** A place for one who comes now. If it owes work, it is behind all who will have done theirs. */
  Visitor.Waiting join(long address, boolean owesWork, long now) {
    long id = newId();
    long place = places.next(address, luckOf(id), rule, now);
    if (!owesWork) {
      return new Visitor.Waiting(id, place, place, false);
    }
    Line.View view = line.view();
    double seconds = PENALTY_SECONDS + 2 * estimate.seconds(view, view.length(), rule, now);
    long penalty = Math.min(VisitorCookie.LONGEST_WAIT.toNanos() / 2, (long) (seconds * 1e9));
    // The estimate may fall, and those who owe work must still keep their order.
    long later = lastOwing.updateAndGet(last -> Math.max(last + 1, now + penalty));
    return new Visitor.Waiting(id, later + Math.max(0, place - now), place, false);
  }

  /** The visitor has done its work, and moves up. */
  Visitor.Waiting promote(Visitor.Waiting visitor, long now) {
    Line.View view = line.view();
    line.remove(visitor, view.all()[view.indexOf(visitor.place())], now);
    return new Visitor.Waiting(visitor.id(), visitor.earned(), visitor.earned(), true);
  }

  /**
   * Whether only clients that keep no cookies are asking. They make no visits and come back for no
   * place, so the fair queue serves them better. Those whom it sheds still get a place, and the
   * first who comes back for one ends this.
   */
  boolean leavesNewcomersToTheQueue(long now) {
    Line.View view = line.view();
    return view.hasNoShows()
        && now - cookieSeenAt > COOKIE_NANOS
        && !holdsEveryPage()
        && rate.isNearTheFront(view.length());
  }

  /** Lets in a newcomer whom the fair queue has found room for. */
  Visitor.Inside enterFromTheQueue(long now) {
    var inside = new Visitor.Inside(newId(), now, now);
    synchronized (this) {
      occupants.note(inside, true, now);
    }
    cost.noteEntry(clock.nanos());
    return inside;
  }

  /**
   * Lets a visitor in, if there is room that those ahead are not expected to use.
   *
   * @param visitor null for one who has no place
   */
  Visitor.@Nullable Inside tryEnter(long id, Visitor.@Nullable Waiting visitor, long now) {
    Line.View view = line.view();
    int index = visitor == null ? view.places().length : view.indexOf(visitor.place());
    double ahead = view.all()[index];
    double soon = view.soon()[index];
    long nanos = clock.nanos();
    boolean paced = crowding.isShort(nanos) || opening;
    if (now < rule.opensAt() || rule.closed() != null || (paced && !rate.isNearTheFront(soon))) {
      return null;
    }
    var inside = new Visitor.Inside(id, now, now);
    synchronized (this) {
      if (Math.floor(rate.expectedOf(ahead)) >= occupants.freeSeats(rule, nodes, now)
          || (paced && !rate.takeEntry(soon, visitor != null, nanos))) {
        return null;
      }
      occupants.note(inside, true, now);
    }
    cost.noteEntry(nanos);
    if (visitor != null) {
      line.remove(visitor, ahead, now);
    }
    return inside;
  }

  /** Keeps the visitor in line, and says what to tell it. */
  Notice hold(Visitor.Waiting visitor, boolean isNew, long leastPauseSeconds, long now) {
    Line.View view = line.view();
    int index = view.indexOf(visitor.place());
    double ahead = view.ownPart(index, nodes);
    double luck = luckOf(hasher.hashLongLongToLong(visitor.id(), now));
    Notice notice = estimate.notice(view, ahead, nodes, leastPauseSeconds, luck, rule, now);
    line.note(visitor, isNew, view.all()[index], SECONDS.toNanos(notice.pauseSeconds()), now);
    crowding.prolong(clock.nanos());
    return notice;
  }

  private boolean isActive(long nanos) {
    return rule.enabled() && (crowding.isShort(nanos) || holdsEveryPage());
  }

  /** From 0 to 1, by a hash whose highest bit may be fixed. */
  private static double luckOf(long hash) {
    return (double) (hash << 1 >>> 11) / (1L << 53);
  }

  private synchronized void wake() {
    if (!ticking) {
      ticking = true;
      rate.restart(clock.nanos());
      // Whoever came in the calm before now had their turn at once.
      long now = clock.epochNanos();
      activeSince = now;
      places.noteFront(now - rule.idleNanos(), rule.idleNanos(), now);
      tick();
    }
  }

  private synchronized void tick() {
    long nanos = clock.nanos();
    long now = clock.epochNanos();
    double elapsed = TICK_NANOS / 1e9;
    line.tick(elapsed, estimate.memorySeconds(line.view(), rule, now), now);
    long[] waiting = line.view().places();
    boolean early = now < rule.opensAt();
    long front = early || rule.closed() != null ? 0 : waiting.length == 0 ? now : waiting[0];
    places.noteFront(Math.min(now, front), rule.idleNanos(), now);
    occupants.dropIdle(rule, now);

    opening &= line.view().length() >= 1 || now < rule.opensAt() + OPENING_NANOS;
    if (waiting.length > 0 && rule.closed() == null) {
      crowding.prolong(nanos);
    }
    if (early) {
      rate.restart(nanos);
    }
    noteTurnout(elapsed, nanos, now);
    rate.tick(
        cost.forecast(nanos), crowding.shareOfVisitors(), cost.entriesInLastSecond(nanos), elapsed);
    double perSecond = Math.min(rate.usualPerSecond(), occupants.freedPerSecond(rule, nodes));
    estimate = new WaitEstimate(perSecond, occupants.fullUntil(rule, nodes));
    ticking = isActive(nanos) || waiting.length > 0;
    if (ticking) {
      clock.after(TICK_NANOS, this::tick);
    }
  }

  private void noteTurnout(double elapsed, long nanos, long now) {
    boolean open = rule.closed() == null && now >= rule.opensAt();
    double seats = open ? occupants.freeSeats(rule, nodes, now) : 0;
    double[] soon = line.view().soon();
    double asking = soon[soon.length - 1];
    boolean keptForTheFirst = seats >= 1 && line.view().length() > seats && soon[1] > 0;
    boolean unused = keptForTheFirst && cost.entriesInLastSecond(nanos) == 0;
    rate.noteTurnout(Math.min(seats, asking), unused, nanos, elapsed);
  }
}
