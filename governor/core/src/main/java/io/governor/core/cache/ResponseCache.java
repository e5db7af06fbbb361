package io.governor.core.cache;

import io.governor.core.http.Reply;
import io.governor.core.time.Scheduler;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/** The one cache of all routes, which outlives a policy. Thread-safe; never waits. */
public final class ResponseCache {
  private static final int HEAP_PARTS = 16;

  /** Once to learn that the page varies or that the leader gave up, and once more for the page. */
  private static final int MOST_WAITS = 2;

  /**
   * Counts since the start, and the size now.
   *
   * @param misses requests that went on to fetch their page
   * @param stale answers past their ttl, some of them after a miss
   */
  public record Statistics(long hits, long misses, long stale, long bytes) {}

  private final Scheduler scheduler;
  private final InstantSource clock;
  private final PageStore store;
  private final Fetches fetches;
  private final MissCauses obstacles = new MissCauses();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder staleHits = new LongAdder();

  /** A cache that takes up to a sixteenth of the heap. */
  public ResponseCache(Scheduler scheduler, InstantSource clock, long heapBytes) {
    this.scheduler = scheduler;
    this.clock = clock;
    store = new PageStore(scheduler, heapBytes / HEAP_PARTS);
    fetches = new Fetches(scheduler);
  }

  public Lookup lookup(CacheRule rule, CacheRequest visit) {
    if (visit.guarded()) {
      obstacles.note(visit.route(), rule, List.of(MissCause.GUARDED));
    }
    return visit.isCacheable() ? lookup(rule, visit, 0) : Lookup.PassThrough.INSTANCE;
  }

  /** What drops the pages at a URL that a POST, PUT or the like changes (RFC 9111 section 4.4). */
  public Runnable forgetting(CacheRequest visit) {
    PageKey url = PageKey.of(visit);
    return () -> store.remove(url);
  }

  /** Why routes share few of their pages, for those among the given ones that do. */
  public Map<String, List<MissCause>> obstaclesOf(Map<String, CacheRule> routes) {
    return obstacles.of(routes);
  }

  public Statistics statistics() {
    return new Statistics(hits.sum(), misses.sum(), staleHits.sum(), store.bytes());
  }

  private Lookup lookup(CacheRule rule, CacheRequest visit, int waits) {
    boolean personal = visit.personalBy(rule) != null;
    PageStore.Place place = store.find(rule, visit);
    long now = nanos();
    Page page = place.page();
    if (page != null && !page.suits(personal, now)) {
      page = null;
    }
    if (page != null && page.isFresh(now)) {
      hits.increment();
      obstacles.noteHit(visit.route());
      return new Lookup.Hit(page.replyTo(visit.request(), now));
    }
    var id = new Fetches.Id(place.key(), personal);
    if (page == null && (waits == MOST_WAITS || store.isUnkept(RequestKind.of(id, visit)))) {
      return miss(new Fill(this, rule, visit, place, null, null));
    }
    CompletableFuture<?> fetch = fetches.find(id);
    if (fetch != null) {
      return page != null
          ? new Lookup.Hit(serveStale(page, visit))
          : new Lookup.Wait(fetch.copy(), () -> lookup(rule, visit, waits + 1));
    }
    if (!visit.mayFill()) {
      return miss(new Fill(this, rule, visit, place, page, null));
    }
    Runnable endFetch = fetches.lead(id);
    if (endFetch != null) {
      // A leader may have stored the page and ended its fetch since the look at the store.
      if (store.find(rule, visit).equals(place)) {
        return miss(new Fill(this, rule, visit, place, page, endFetch));
      }
      endFetch.run();
    }
    return lookup(rule, visit, waits);
  }

  private Fill miss(Fill fill) {
    misses.increment();
    return fill;
  }

  Reply serveStale(Page page, CacheRequest visit) {
    staleHits.increment();
    return page.replyTo(visit.request(), nanos());
  }

  MissCauses obstacles() {
    return obstacles;
  }

  PageStore store() {
    return store;
  }

  long nanos() {
    return scheduler.nanos();
  }

  Instant instant() {
    return clock.instant();
  }
}
