package io.governor.core.bulkhead;

import io.governor.core.learn.Outlier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The flows, and which of them each request belongs to. */
final class Flows {
  /** Past this many, idle flows are forgotten, and no more are split off for what stands out. */
  private static final int MOST = 4096;

  private final Resources resources;
  private final Map<Flow.Key, Flow> known = new ConcurrentHashMap<>();
  private final List<Flow> active = new ArrayList<>();

  Flows(Resources resources) {
    this.resources = resources;
  }

  /** Those that have asked or run lately: the only ones that a decision looks at. */
  List<Flow> active() {
    return active;
  }

  /** May be called without the lock. */
  @Nullable Flow known(Flow.Key key) {
    return known.get(key);
  }

  Flow of(Flow.Key key, Claim claim, long now) {
    Flow flow = known.get(key);
    if (flow == null) {
      flow = find(key.with(Outlier.NONE), now);
      if (!key.equals(flow.key) && known.size() < MOST) {
        Flow ordinary = flow;
        // A hot path has a row of its own to queue for. Other clients of the same paths do not.
        Contention contention =
            key.outlier().path() == null ? ordinary.contention : new Contention(now);
        flow = resources.newFlow(key, contention, now);
        flow.startFrom(ordinary, now);
        known.put(key, flow);
      }
    }
    flow.client = claim.client();
    flow.path = claim.path();
    return activate(flow, now);
  }

  /** Callers of the Java API, and for a pool also the threads that serve no known request. */
  Flow ofApi(String bulkhead, long now) {
    var key = new Flow.Key(Lane.ofApi(bulkhead), null, Priority.NORMAL, Outlier.NONE);
    return activate(find(key, now), now);
  }

  /** Sets idle flows aside. What is known of an ordinary one is kept, while there is room. */
  void retireIdle(long now) {
    for (Flow flow : active) {
      if (flow.isIdle(now)) {
        flow.active = false;
        flow.uses.forEach(use -> use.resource.uses.remove(use));
        if (!flow.isOrdinary()) {
          known.remove(flow.key);
        }
      }
    }
    if (active.removeIf(flow -> !flow.active) && known.size() >= MOST) {
      known.values().removeIf(flow -> !flow.active);
    }
  }

  private Flow find(Flow.Key key, long now) {
    return known.computeIfAbsent(key, absent -> resources.newFlow(key, new Contention(now), now));
  }

  private Flow activate(Flow flow, long now) {
    flow.rates.noteAsked(!flow.active, now);
    if (!flow.active) {
      flow.active = true;
      active.add(flow);
      flow.uses.forEach(use -> use.resource.uses.add(use));
    }
    return flow;
  }
}
