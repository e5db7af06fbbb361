package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import io.governor.core.conf.Words;
import io.governor.core.learn.Blame;
import io.governor.core.learn.Outlier;
import io.governor.core.learn.Template;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the waiting room needs to know of capacity: whether visitors make a resource short, what
 * their requests cost, and how much of it they may use. The public methods take no lock.
 *
 * <p>A cost is in seconds of the whole resource, so that costs of 1 a second fill it. A flow that
 * is blamed, because its clients are greedy or because it has become far slower than it was, is no
 * crowd. The fair queue deals with it, and it counts among the requests that belong to no visit.
 */
public final class Crowding {
  /** A shortage is over once nobody has been shed or held for this long. */
  private static final long LINGER_NANOS = SECONDS.toNanos(5);

  /** There is a backlog while a visitor's request has waited this much longer than it runs. */
  static final long BACKLOG_NANOS = MILLISECONDS.toNanos(200);

  /** A flow that takes this many times as long as it used to has a fault. */
  private static final int FAULTY = 8;

  /** A flow counts once it has this part: greedy clients are then blamed, and a page is crowded. */
  private static final double NOTABLE = 1.0 / 8;

  /** Other requests may use half, or what they used in calm, but they leave this to visitors. */
  private static final double LEAST_FOR_VISITORS = 0.1;

  /** A shortage is expected only of a resource that is this full, as a crowd may ask for less. */
  private static final double NEARLY_FULL = 0.9;

  private static final double MEMORY_NANOS = 5e8;

  /**
   * Past this many, the pages are forgotten in the next calm. New ones are not listed till then.
   */
  private static final int MOST_PAGES = 8192;

  /** A page is one hot path of a lane, or else one template. */
  private record Key(Lane lane, @Nullable String path, @Nullable Template template) {}

  private final Blame blame;

  private final Map<Key, PageLoad> pages = new ConcurrentHashMap<>();

  private final Set<Resource> shortOnes = new HashSet<>();
  private final HiddenCapacity hidden = new HiddenCapacity();
  private volatile String shortOf = "";
  private volatile long shortAt;
  private volatile boolean backlog;
  private volatile boolean expected;
  private volatile double forVisitors = 1;
  private double othersDemand;
  private double othersUsualDemand;

  Crowding(Blame blame, long now) {
    this.blame = blame;
    shortAt = now - LINGER_NANOS;
  }

  /** Whether visitors ask for more of some resource than there is. */
  public boolean isShort(long now) {
    return now - shortAt < LINGER_NANOS;
  }

  /** Names the resource with which the last shortage began. */
  public String shortOf() {
    return shortOf;
  }

  /** Somebody waits in line, so the shortage goes on although the resource now copes. */
  public void prolong(long now) {
    if (isShort(now)) {
      shortAt = now;
    }
  }

  /** More visitors come than can be served to the end, so what they use most will be short. */
  public void expectShortage() {
    expected = true;
  }

  /** Whether those who are inside already ask for more than is being served. */
  public boolean hasBacklog() {
    return backlog;
  }

  /** The part of the capacity that other requests leave to visitors. */
  public double shareOfVisitors() {
    return forVisitors;
  }

  /** The page that a request is for, or null if nothing is known of it yet. */
  public @Nullable PageLoad pageOf(Lane lane, String method, String path, long now) {
    PageLoad hot = pages.get(new Key(lane, path, null));
    return hot != null ? hot : pages.get(new Key(lane, null, blame.templateOf(method, path, now)));
  }

  void tick(List<Flow> flows, long elapsedNanos, long now) {
    if (!isShort(now) && (!shortOnes.isEmpty() || pages.size() >= MOST_PAGES)) {
      endShortage();
    }
    if (expected && shortOnes.isEmpty()) {
      beginExpectedShortage(flows, now);
    }
    expected = false;
    if (!shortOnes.isEmpty() && shortOnes.stream().anyMatch(HiddenCapacity::standsFor)) {
      hidden.tick(flows, elapsedNanos / 1e9, now);
    }
    double asked = 0;
    boolean waitsLong = false;
    for (Flow flow : flows) {
      HiddenCapacity.watch(flow, elapsedNanos / 1e9);
      double cost = costOf(flow);
      flow.blamed = isBlamed(flow, cost, now);
      flow.visitCost = flow.blamed ? 0 : cost;
      // In a shortage, the only newcomers who get here are those who need not wait in line.
      int paced = flow.tally.ofVisits - (shortOnes.isEmpty() ? 0 : flow.tally.ofNewcomers);
      asked += cost * (flow.tally.asked - (flow.blamed ? 0 : paced));
      Ticket first = flow.inside.peekFirst();
      waitsLong |=
          first != null
              && !flow.blamed
              && (double) (now - first.arrivedAt)
                  > flow.working.nanos.value() + (double) BACKLOG_NANOS;
      if (flow.tally.ofVisits > 0 || flow.page != null) {
        lookAtPageOf(flow, cost, now);
      }
    }
    backlog = waitsLong;
    double elapsed = (double) Math.max(1, elapsedNanos);
    othersDemand += (1e9 * asked / elapsed - othersDemand) * Math.min(1, elapsed / MEMORY_NANOS);
    if (shortOnes.isEmpty() && othersDemand < 1) {
      othersUsualDemand +=
          (othersDemand - othersUsualDemand) * Math.min(1, elapsed / Shares.USUAL_NANOS);
    }
    double kept = Math.min(othersDemand, Math.max(0.5, othersUsualDemand));
    forVisitors = Math.max(LEAST_FOR_VISITORS, 1 - kept);
  }

  private void lookAtPageOf(Flow flow, double cost, long now) {
    String hot = flow.outlier.path();
    var key = new Key(flow.key.lane(), hot, hot == null ? flow.key.template() : null);
    if (pages.size() >= MOST_PAGES && !pages.containsKey(key)) {
      return;
    }
    PageLoad page = pages.computeIfAbsent(key, absent -> new PageLoad());
    flow.page = page;
    if (!flow.isOrdinary() && flow.outlier.kind() != Outlier.Kind.HOT_PATH) {
      return;
    }
    Use use = flow.heldBy;
    // A route at its own max is the conf's wish, and no reason to keep visitors out.
    if (flow.tally.ofVisits > 0
        && !flow.blamed
        && use != null
        && use.resource.kind != ResourceKind.ROUTE_MAX
        && FairQueue.isShed(flow)) {
      noteShort(use.resource, now);
      page.crowded = true;
    }
    page.needsWhatIsShort =
        !shortOnes.isEmpty() && (page.needsWhatIsShort || (cost > 0 && flow.hasAskedLately(now)));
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
        .filter(most -> most.getKey().demand >= NEARLY_FULL * most.getKey().capacity)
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
    shortAt = now;
  }

  private void endShortage() {
    shortOnes.clear();
    hidden.forget();
    for (PageLoad page : pages.values()) {
      page.crowded = false;
      page.needsWhatIsShort = false;
    }
    if (pages.size() >= MOST_PAGES) {
      pages.clear();
    }
  }

  /** What one request takes of what is short; or in calm, of whatever it takes most of. */
  private double costOf(Flow flow) {
    double share = 0;
    for (int i = 0; i < flow.uses.size(); i++) {
      Use use = flow.uses.get(i);
      if (shortOnes.isEmpty()
          || (shortOnes.contains(use.resource) && !HiddenCapacity.standsFor(use.resource))) {
        share = Math.max(share, shareOf(use));
      }
    }
    double started = flow.rates.startedPerSecond();
    return Math.max(hidden.costOf(flow), started > 0 ? share / started : 0);
  }

  private static double shareOf(Use use) {
    return use.resource.capacity > 0 ? use.average() / use.resource.capacity : 0;
  }

  private static boolean isBlamed(Flow flow, double cost, long now) {
    if (flow.outlier.isGreedy() && cost * flow.rates.askedPerSecond() > NOTABLE) {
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
