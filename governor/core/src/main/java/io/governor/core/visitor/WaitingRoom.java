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

  /** Visits are let in to fill this part of their capacity, which keeps their waits short. */
  private static final double FILL = 0.96;

  /** While those inside have to wait, the rate is only this part, so that the line still moves. */
  private static final double IN_BACKLOG = 0.1;

  /** The rate at most doubles in a second, starting from this, as costs may not be known yet. */
  private static final double FIRST_PER_SECOND = 32;

  /** Entries that nobody takes are saved up for this long. */
  private static final double SAVED_SECONDS = 0.4;

  /**
   * Those at the front ask again within about this long, so that time's entries are open to them.
   */
  private static final double ROUND_SECONDS = 0.7;

  /** A visitor asks again after this part of the expected wait, up to the longest pause. */
  private static final double PAUSE = 0.25;

  private static final long LONGEST_PAUSE_SECONDS = 120;

  /** Estimates follow this much time, beside the longest pause of those in line. */
  private static final double MEMORY_SECONDS = 10;

  /** Before an opening no rate is known, and pauses are as if it were this. */
  private static final double ASSUMED_PER_SECOND = 500;

  final Scheduler clock;
  final Crowding crowding;
  final RecentClients recent;
  final VisitCost cost;

  private final Line line = new Line();
  private final Places places;
  private final Occupants occupants = new Occupants();
  private final Hasher64 hasher;
  private final long startedAt;
  private final AtomicLong serial = new AtomicLong();
  private final AtomicLong lastOwing = new AtomicLong();
  private volatile RoomRule rule = RoomRule.OFF;
  private volatile int nodes = 1;
  private volatile boolean ticking;

  /** Whether an opening is ahead, or its line has not been served yet. */
  private volatile boolean opening;

  /** The rate of entry that the resources allow now, and the one that waits are reckoned by. */
  private volatile double perSecond = FIRST_PER_SECOND;

  private volatile double expectedPerSecond = FIRST_PER_SECOND;
  private boolean startedWhenFull;
  private double usualPerSecond;
  private int mostEntries;
  private double openSeconds;
  private double entries;
  private long entriesAt;

  /** The seed keeps outsiders from telling which clients share a slot, and from picking lots. */
  public WaitingRoom(Crowding crowding, Scheduler clock, long seed) {
    this.crowding = crowding;
    this.clock = clock;
    hasher = Hashing.komihash5_0(seed);
    recent = new RecentClients(hasher);
    cost = new VisitCost(clock.nanos());
    startedAt = clock.epochNanos();
    places = new Places(startedAt);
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
    boolean waits = view.length() >= 1 || now < rule.opensAt();
    return new RoomStatus(
        isActive(nanos),
        occupants.count(),
        Math.round(view.length()),
        cost.entriesInLastSecond(nanos),
        waits ? Math.round(secondsToWait(view, view.length(), now)) : 0,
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

  /** A place for one who comes now. If it owes work, it is behind all who will have done theirs. */
  Visitor.Waiting join(long address, boolean owesWork, long now) {
    long id = newId();
    long place = places.next(address, (double) (id << 1 >>> 11) / (1L << 53), rule, now);
    if (!owesWork) {
      return new Visitor.Waiting(id, place, place, false);
    }
    Line.View view = line.view();
    double seconds = MEMORY_SECONDS + 2 * secondsToWait(view, view.length(), now);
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
    if (now < rule.opensAt()
        || rule.closed() != null
        || (paced && soon > mostSaved() + perSecond * ROUND_SECONDS)) {
      return null;
    }
    var inside = new Visitor.Inside(id, now, now);
    synchronized (this) {
      if (Math.floor(ahead) >= freeSeats(visitor, now)
          || (paced && !takeEntry(soon, visitor != null, nanos))) {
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
    double ahead = view.all()[view.indexOf(visitor.place())];
    double untilOpening = Math.max(0, rule.opensAt() - now) / 1e9;
    double wait = secondsToWait(view, ahead, now);
    double reckoned = untilOpening > 0 ? untilOpening + ahead / ASSUMED_PER_SECOND : wait;
    // Those who came together must not come back together.
    double spread = 1 - PAUSE * (hasher.hashLongLongToLong(visitor.id(), now) & 0xff) / 0x100;
    // A seat may come free at any time, so the very first ask soon whatever the estimate.
    double longest = Math.min(LONGEST_PAUSE_SECONDS, MEMORY_SECONDS + untilOpening + ahead);
    long pause = Math.max(leastPauseSeconds, (long) (Math.min(longest, reckoned * PAUSE) * spread));
    line.note(visitor, isNew, ahead, SECONDS.toNanos(pause), now);
    crowding.prolong(clock.nanos());
    return untilOpening > 0
        ? new Notice(0, (long) Math.ceil(untilOpening), pause)
        : new Notice(Math.round(ahead * nodes) + 1, Math.max(pause, Math.round(wait)), pause);
  }

  private boolean isActive(long nanos) {
    return rule.enabled() && (crowding.isShort(nanos) || holdsEveryPage());
  }

  private double secondsToWait(Line.View view, double ahead, long now) {
    return Math.max(0, rule.opensAt() - now) / 1e9 + view.secondsFor(ahead + 1, expectedPerSecond);
  }

  /**
   * A place from before this node started shows that the seats were full, of visitors whom it has
   * forgotten. Their seats then come free evenly over the idle time.
   */
  private double freeSeats(Visitor.@Nullable Waiting visitor, long now) {
    startedWhenFull |= visitor != null && visitor.earned() < startedAt;
    boolean forgot = startedWhenFull && rule.opensAt() < startedAt;
    double known = forgot ? Math.min(1, (double) (now - startedAt) / rule.idleNanos()) : 1;
    return occupants.freeSeats(rule.maxVisitors(), nodes, known);
  }

  private double mostSaved() {
    return Math.max(2, perSecond * SAVED_SECONDS);
  }

  /** Those at the front may borrow entries. One with no place leaves them half of what is saved. */
  private boolean takeEntry(double ahead, boolean hasPlace, long nanos) {
    entries = Math.min(mostSaved(), entries + perSecond * Math.max(0, nanos - entriesAt) / 1e9);
    entriesAt = nanos;
    boolean free =
        ahead + 1 <= entries + perSecond * ROUND_SECONDS
            && (hasPlace || entries >= 1 + (ahead > 0 ? mostSaved() / 2 : 0));
    entries -= free ? 1 : 0;
    return free;
  }

  private synchronized void wake() {
    if (!ticking) {
      ticking = true;
      openSeconds = 0;
      mostEntries = 0;
      entriesAt = clock.nanos();
      // Whoever came in the calm before now had their turn at once.
      long now = clock.epochNanos();
      places.noteFront(now - rule.idleNanos(), rule.idleNanos(), now);
      tick();
    }
  }

  private synchronized void tick() {
    long nanos = clock.nanos();
    long now = clock.epochNanos();
    double elapsed = TICK_NANOS / 1e9;
    double longestPause = PAUSE * secondsToWait(line.view(), line.view().length(), now);
    double memory = MEMORY_SECONDS + 2 * Math.min(LONGEST_PAUSE_SECONDS, longestPause);
    line.tick(elapsed, memory, now);
    long[] waiting = line.view().places();
    boolean early = now < rule.opensAt();
    long front = early || rule.closed() != null ? 0 : waiting.length == 0 ? now : waiting[0];
    places.noteFront(Math.min(now, front), rule.idleNanos(), now);
    occupants.dropIdle(rule, now);
    opening &= waiting.length > 0 || now < rule.opensAt() + SECONDS.toNanos((long) MEMORY_SECONDS);
    if (waiting.length > 0 && rule.closed() == null) {
      crowding.prolong(nanos);
    }
    mostEntries = Math.max(early ? 0 : mostEntries, cost.entriesInLastSecond(nanos));
    double allowed =
        Math.min(
            FILL * crowding.shareOfVisitors() / cost.ofOneVisit(nanos),
            FIRST_PER_SECOND + 2 * mostEntries);
    perSecond = crowding.hasBacklog() ? IN_BACKLOG * allowed : allowed;
    // Early rates count for less than late ones, since costs are still being learned.
    openSeconds = early ? 0 : openSeconds + elapsed;
    double weight = elapsed / Math.max(elapsed, Math.min(MEMORY_SECONDS, openSeconds / 4));
    usualPerSecond += (allowed - usualPerSecond) * weight;
    Integer most = rule.maxVisitors();
    expectedPerSecond =
        most == null
            ? usualPerSecond
            : Math.min(usualPerSecond, 1e9 * most / nodes / occupants.stayNanos(rule));
    ticking = isActive(nanos) || waiting.length > 0;
    if (ticking) {
      clock.after(TICK_NANOS, this::tick);
    }
  }
}
