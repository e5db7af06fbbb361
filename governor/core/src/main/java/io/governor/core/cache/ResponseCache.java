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
  private final MissCauses missCauses = new MissCauses();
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

  public Lookup lookup(CacheRule rule, CacheRequest cacheRequest) {
    if (cacheRequest.guarded()) {
      missCauses.note(cacheRequest.route(), rule, List.of(MissCause.GUARDED));
    }
    return cacheRequest.isCacheable() ? lookup(rule, cacheRequest, 0) : Lookup.PassThrough.INSTANCE;
  }

  /**
   * Returns an action that drops the pages at a URL that a POST, PUT or the like changes (RFC 9111
   * section 4.4).
   */
  public Runnable forgetting(CacheRequest cacheRequest) {
    PageKey url = PageKey.of(cacheRequest);
    return () -> store.remove(url);
  }

  /** The causes of misses for each of the given routes that shares few of its pages. */
  public Map<String, List<MissCause>> missCausesOf(Map<String, CacheRule> routes) {
    return missCauses.of(routes);
  }

  public Statistics statistics() {
    return new Statistics(hits.sum(), misses.sum(), staleHits.sum(), store.bytes());
  }

  private Lookup lookup(CacheRule rule, CacheRequest cacheRequest, int waits) {
    boolean personal = cacheRequest.personalBy(rule) != null;
    PageStore.Place place = store.find(rule, cacheRequest);
    long now = nanos();
    Page page = place.page();
    if (page != null && !page.suits(personal, now)) {
      page = null;
    }
    if (page != null && page.isFresh(now)) {
      hits.increment();
      missCauses.noteHit(cacheRequest.route());
      return new Lookup.Hit(page.replyTo(cacheRequest.request(), now));
    }
    var id = new Fetches.Id(place.key(), personal);
    if (page == null
        && (waits == MOST_WAITS || store.isUncacheable(RequestKind.of(id, cacheRequest)))) {
      return miss(new Fill(this, rule, cacheRequest, place, null, null));
    }
    CompletableFuture<?> fetch = fetches.find(id);
    if (fetch != null) {
      return page != null
          ? new Lookup.Hit(serveStale(page, cacheRequest))
          : new Lookup.Wait(fetch.copy(), () -> lookup(rule, cacheRequest, waits + 1));
    }
    if (!cacheRequest.mayFill()) {
      return miss(new Fill(this, rule, cacheRequest, place, page, null));
    }
    Runnable endFetch = fetches.lead(id);
    if (endFetch != null) {
      // A leader may have stored the page and ended its fetch since the look at the store.
      if (store.find(rule, cacheRequest).equals(place)) {
        return miss(new Fill(this, rule, cacheRequest, place, page, endFetch));
      }
      endFetch.run();
    }
    return lookup(rule, cacheRequest, waits);
  }

  private Fill miss(Fill fill) {
    misses.increment();
    return fill;
  }

  Reply serveStale(Page page, CacheRequest cacheRequest) {
    staleHits.increment();
    return page.replyTo(cacheRequest.request(), nanos());
  }

  MissCauses missCauses() {
    return missCauses;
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
