package io.governor.core.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.governor.core.http.Request;
import io.governor.core.time.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Where pages are kept, within a number of bytes. The least asked for make room. Thread-safe. */
final class Shelf {
  /** About what the objects around a key and its entry take. */
  private static final int OVERHEAD_BYTES = 512;

  /** Where a request's page belongs, and the page if it is there. */
  record Place(PageKey key, @Nullable Page page) {}

  private final Cache<Object, Entry> entries;
  private final long capacityBytes;
  private final AtomicLong arrivingBytes = new AtomicLong();

  Shelf(Ticker ticker, long capacityBytes) {
    this.capacityBytes = capacityBytes;
    entries =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .weigher(Shelf::weigh)
            .expireAfter(
                Expiry.<Object, Entry>writing((key, entry) -> Duration.ofNanos(entry.lifeNanos())))
            .ticker(ticker::nanos)
            .executor(Runnable::run) // A shared pool's threads would outlive a web application.
            .build();
  }

  Place find(Visit visit) {
    PageKey key = PageKey.of(visit);
    Entry entry = entries.getIfPresent(key);
    if (entry instanceof Entry.Varies varies) {
      key = key.variant(varies, visit.request());
      entry = entries.getIfPresent(key);
    }
    return new Place(key, entry instanceof Page page ? page : null);
  }

  /** The key is the one that was looked for: since then, a rewrite may have changed the request. */
  void put(PageKey missed, Request request, List<String> vary, Page page) {
    PageKey key = missed.withoutVariant();
    if (vary.isEmpty()) {
      entries.put(key, page);
    } else if (entries.getIfPresent(key) instanceof Entry.Varies known
        && known.names().equals(vary)) {
      entries.put(key.variant(known, request), page);
    } else {
      // The page goes first. A request that met the note alone would find neither the page nor this
      // flight, which is under the key without a variant, and would fetch the page again.
      var varies = new Entry.Varies(vary);
      entries.put(key.variant(varies, request), page);
      entries.put(key, varies);
    }
  }

  void remove(PageKey key) {
    entries.invalidate(key);
  }

  boolean isUnkept(Audience audience) {
    return entries.getIfPresent(audience) != null;
  }

  void setUnkept(Audience audience, boolean unkept) {
    if (unkept) {
      entries.put(audience, new Entry.Unkept());
    } else {
      entries.invalidate(audience);
    }
  }

  /** Counts bytes of responses that are still being recorded. Those get half as much again. */
  boolean arrive(long bytes) {
    return arrivingBytes.addAndGet(bytes) <= capacityBytes / 2;
  }

  long bytes() {
    entries.cleanUp();
    return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }

  private static int weigh(Object key, Entry entry) {
    PageKey page = key instanceof Audience audience ? audience.flight().page() : (PageKey) key;
    return OVERHEAD_BYTES + page.characters() + entry.bytes();
  }
}
