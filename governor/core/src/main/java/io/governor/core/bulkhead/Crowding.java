package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import io.governor.core.conf.Words;
import io.governor.core.learn.Blame;
import io.governor.core.learn.Outlier;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the waiting room needs to know of capacity: whether visitors make a resource short, what
 * their requests cost, and how much of it they may use. The public methods take no lock.
 *
 * <p>A cost is in seconds of the whole resource, so that costs of 1 a second fill it. A flow that
 * is blamed, because its clients ask far too much or because it has become far slower than it was,
 * is no crowd. The fair queue deals with it, and it counts among the requests that belong to no
 * visit.
 */
public final class Crowding {
  /** A shortage is over once nobody has been shed or held for this long. */
  private static final long LINGER_NANOS = SECONDS.toNanos(5);

  /** A request that has waited this long is held up by more than chance. */
  static final long BACKLOG_NANOS = MILLISECONDS.toNanos(200);

  /** A flow that takes this many times as long as it used to has a fault. */
  private static final int FAULTY = 8;

  /** A flow counts once it has this part: greedy clients are then blamed, and a page is crowded. */
  private static final double NOTABLE = 1.0 / 8;

  /** Other requests may use half, or what they used in calm, but they leave this to visitors. */
  private static final double LEAST_FOR_VISITORS = 0.1;

  /** A resource is nearly full if this part of it is asked for. */
  private static final double NEARLY_FULL = 0.9;

  /** The demand of other requests follows this much time. */
  private static final double MEMORY_NANOS = 5e8;

  /** This much time is one sample of a flow's usual cost. */
  private static final double SAMPLE_NANOS = 4e9;

  private final PageLoads pages;

  private final Set<Resource> shortOnes = new HashSet<>();
  private final HiddenCapacity hidden = new HiddenCapacity();
  private volatile String shortOf = "";
  private volatile @Nullable String onlyShortBulkhead;
  private volatile long shortAt;
  private volatile double backlogSeconds;
  private volatile int queuedNewcomers;
  private volatile boolean putsOff;

  /** When visitors last met a fault, such as a stall, whose queue is no crowd. */
  private long faultAt;

  /** How full the most used resource must be for a shortage to begin in the next tick. */
  private volatile double expectedWhenFull = Double.POSITIVE_INFINITY;

  /** How many flows used what is short in the last tick. */
  private int sharers;

  private volatile double forVisitors = 1;
  private double othersDemand;
  private double othersUsualDemand;

  Crowding(Blame blame, long now) {
    pages = new PageLoads(blame);
    shortAt = now - LINGER_NANOS;
    faultAt = shortAt;
  }

  /** Whether visitors ask for more of some resource than there is. */
  public boolean isShort(long now) {
    return now - shortAt < LINGER_NANOS;
  }

  /** Names the resource with which the last shortage began. */
  public String shortOf() {
    return shortOf;
  }

  /** Names the bulkhead if nothing else was short in the last shortage, and only routes use it. */
  public @Nullable String onlyShortBulkhead() {
    return onlyShortBulkhead;
  }

  /** Somebody waits in line, so the shortage goes on although the resource now copes. */
  public void prolong(long now) {
    if (isShort(now)) {
      shortAt = now;
    }
  }

  /**
   * More visitors have come than can be served to the end, so what they use most will be short.
   *
   * @param goOn whether they are seen to go on from their first pages. If not, they may ask for
   *     less than visitors usually do, and the shortage begins only once the resource is nearly
   *     full.
   */
  public void expectShortage(boolean goOn) {
    expectedWhenFull = goOn ? 0 : NEARLY_FULL;
  }

  /** The cost of the requests that wait, of those who are inside. */
  public double backlogSeconds() {
    return backlogSeconds;
  }

  /** About how many wait in the fair queue for their first page. */
  public int queuedNewcomers() {
    return queuedNewcomers;
  }

  /** Whether visitors wait so long that they ask for less than they would. */
  public boolean putsVisitorsOff() {
    return putsOff;
  }

  /** The part of the capacity that other requests leave to visitors. */
  public double shareOfVisitors() {
    return forVisitors;
  }

  /** The page that a request is for, or null if nothing is known of it yet. */
  public @Nullable PageLoad pageOf(Lane lane, String method, String path, long now) {
    return pages.find(lane, method, path, now);
  }

  void tick(List<Flow> flows, long elapsedNanos, long now) {
    if (!isShort(now) && (!shortOnes.isEmpty() || pages.isFull())) {
      endShortage();
    }
    if (Double.isFinite(expectedWhenFull) && shortOnes.isEmpty() && now - faultAt >= LINGER_NANOS) {
      beginExpectedShortage(flows, now);
    }
    expectedWhenFull = Double.POSITIVE_INFINITY;
    if (!shortOnes.isEmpty() && shortOnes.stream().anyMatch(HiddenCapacity::standsFor)) {
      hidden.tick(flows, elapsedNanos / 1e9, now);
    }
    double asked = 0;
    double backlog = 0;
    int costly = 0;
    int newcomers = 0;
    boolean waitsLong = false;
    for (Flow flow : flows) {
      HiddenCapacity.watch(flow, elapsedNanos / 1e9);
      double cost = costOf(flow, now);
      flow.blamed = isBlamed(flow, cost, now);
      setVisitCost(flow, flow.blamed ? 0 : cost, elapsedNanos);
      // In a shortage, the only newcomers who get here are those who need not wait in line.
      int paced = flow.tally.ofVisits - (shortOnes.isEmpty() ? 0 : flow.tally.ofNewcomers);
      asked += cost * (flow.tally.asked - (flow.blamed ? 0 : paced));
      backlog += flow.visitCost * flow.inside.size();
      costly += cost > 0 && flow.hasAskedLately(now) ? 1 : 0;
      if (flow.tally.ofVisits > 0 || flow.page != null) {
        lookAtPageOf(flow, cost, now);
        newcomers += flow.blamed ? 0 : flow.waiters.size() - flow.inside.size();
        waitsLong |= flow.longestWaitNanos(now) > BACKLOG_NANOS;
        faultAt = flow.blamed && flow.isOrdinary() ? now : faultAt;
      }
    }
    backlogSeconds = backlog;
    sharers = costly;
    queuedNewcomers = newcomers;
    putsOff = waitsLong;
    double elapsed = (double) Math.max(1, elapsedNanos);
    othersDemand += (1e9 * asked / elapsed - othersDemand) * Math.min(1, elapsed / MEMORY_NANOS);
    othersDemand = Math.min(2, othersDemand); // A flood would take long to fade.
    if (shortOnes.isEmpty() && othersDemand < 1) {
      othersUsualDemand +=
          (othersDemand - othersUsualDemand) * Math.min(1, elapsed / Shares.USUAL_NANOS);
    }
    double kept = Math.min(othersDemand, Math.max(0.5, othersUsualDemand));
    forVisitors = Math.max(LEAST_FOR_VISITORS, 1 - kept);
  }

  private static void setVisitCost(Flow flow, double cost, long elapsedNanos) {
    if (cost > 0 && elapsedNanos > 0) {
      flow.visitCosts.add(cost, Math.min(1, elapsedNanos / SAMPLE_NANOS));
    }
    flow.visitCost = cost;
    flow.usualVisitCost = cost > 0 ? flow.visitCosts.value() : 0;
  }

  private void lookAtPageOf(Flow flow, double cost, long now) {
    PageLoad page = pages.of(flow);
    if (page == null) {
      return;
    }
    flow.page = page;
    if (!flow.isOrdinary() && flow.outlier.kind() != Outlier.Kind.HOT_PATH) {
      return;
    }
    page.noteAsked(flow.tally.asked, cost, 1.0 / Math.max(1, sharers), now);
    Use use = flow.heldBy;
    // A route at its own max is the conf's wish, and no reason to keep visitors out.
    if (!flow.blamed
        && use != null
        && use.resource.kind != ResourceKind.ROUTE_MAX
        && (FairQueue.isShed(flow) || (isShort(now) && addsToShortage(use, now)))
        && hasVisitors(flow)) {
      noteShort(use.resource, now);
      page.crowded = true;
    }
    page.needsWhatIsShort =
        !shortOnes.isEmpty() && (page.needsWhatIsShort || (cost > 0 && flow.hasAskedLately(now)));
  }

  /** Those who wait count too, or they would be shed before the next visitor began the line. */
  private static boolean hasVisitors(Flow flow) {
    return flow.tally.ofVisits > 0
        || flow.waiters.stream().anyMatch(ticket -> ticket.standing != Standing.NONE);
  }

  /** A shortage that was foreseen may turn out to be of another resource too. */
  private boolean addsToShortage(Use use, long now) {
    return !shortOnes.contains(use.resource)
        && use.overShare
        && (double) use.flow.longestWaitNanos(now)
            > Math.max((double) BACKLOG_NANOS, use.flow.working.nanos.value());
  }

  private void beginExpectedShortage(List<Flow> flows, long now) {
    List<Use> ofVisitors =
        flows.stream()
            .filter(flow -> flow.page != null && !flow.blamed)
            .flatMap(flow -> flow.uses.stream())
            .filter(use -> use.resource.kind != ResourceKind.ROUTE_MAX)
            .toList();
    ofVisitors.stream()
        .collect(groupingBy(use -> use.resource, summingDouble(Crowding::shareOf)))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .filter(most -> most.getValue() > 0)
        .filter(most -> most.getKey().demand >= expectedWhenFull * most.getKey().capacity)
        .ifPresent(
            most -> {
              noteShort(most.getKey(), now);
              for (Use use : ofVisitors) {
                if (use.resource == most.getKey() && shareOf(use) > NOTABLE * most.getValue()) {
                  requireNonNull(use.flow.page).crowded = true;
                }
              }
            });
  }

  private void noteShort(Resource resource, long now) {
    if (shortOnes.isEmpty()) {
      String kind = Words.of(resource.kind);
      String name = kind.equals(resource.name) ? kind : kind + " " + resource.name;
      shortOf = resource.kind == ResourceKind.CONTENTION ? "something that it cannot see" : name;
    }
    shortOnes.add(resource);
    boolean isOwn =
        resource.kind == ResourceKind.BULKHEAD && !resource.name.equals(BulkheadRule.WORKERS);
    onlyShortBulkhead = isOwn && shortOnes.size() == 1 ? resource.name : null;
    shortAt = now;
  }

  private void endShortage() {
    shortOnes.clear();
    hidden.forget();
    pages.endShortage();
  }

  /** What one request takes of what is short; or in calm, of whatever it takes most of. */
  private double costOf(Flow flow, long now) {
    double cost = hidden.costOf(flow);
    for (int i = 0; i < flow.uses.size(); i++) {
      Use use = flow.uses.get(i);
      boolean counts =
          shortOnes.isEmpty()
              || (shortOnes.contains(use.resource) && !HiddenCapacity.standsFor(use.resource));
      if (counts && use.resource.capacity > 0) {
        cost = Math.max(cost, use.secondsPerRequest(now) / use.resource.capacity);
      }
    }
    return cost;
  }

  private static double shareOf(Use use) {
    return use.resource.capacity > 0 ? use.average() / use.resource.capacity : 0;
  }

  private static boolean isBlamed(Flow flow, double cost, long now) {
    // A visitor who is far into a long visit is busy beside a crowd that has only just come.
    boolean greedy = flow.outlier.isGreedy() && flow.outlier.kind() != Outlier.Kind.BUSY_CLIENTS;
    if (greedy && cost * flow.rates.askedPerSecond() > NOTABLE) {
      return true;
    }
    // One request in a long tail, or a moment in which more run than usual, is no fault.
    double usual = flow.contention.usualNanos();
    double faulty = Math.max(FAULTY * usual, (double) BACKLOG_NANOS);
    Holding working = flow.working;
    return usual > 0
        && working.knownNanos(now) > faulty
        && Math.max(working.nanos.value(), working.ageNanos(now)) > faulty;
  }
}
