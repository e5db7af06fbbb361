package io.governor.core.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.governor.core.time.Ticker;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Where pages are kept, within a number of bytes. The least requested pages are evicted.
 * Thread-safe.
 */
final class PageStore {
  /** About what the objects around a key and its entry take. */
  private static final int OVERHEAD_BYTES = 512;

  /** Where a request's page belongs, and the page if it is there. */
  record Place(PageKey key, Variants variants, @Nullable Page page) {}

  private final Cache<Object, Entry> entries;
  private final long capacityBytes;
  private final AtomicLong recordingBytes = new AtomicLong();

  PageStore(Ticker ticker, long capacityBytes) {
    this.capacityBytes = capacityBytes;
    entries =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .weigher(PageStore::weigh)
            .expireAfter(
                Expiry.<Object, Entry>writing((key, entry) -> Duration.ofNanos(entry.lifeNanos())))
            .ticker(ticker::nanos)
            .executor(Runnable::run) // A shared pool's threads would outlive a web application.
            .build();
  }

  Place find(CacheRule rule, CacheRequest cacheRequest) {
    PageKey url = PageKey.of(cacheRequest).under(rule);
    Variants variants = variantsAt(url, rule);
    PageKey key = url.with(variants.select(cacheRequest));
    return new Place(key, variants, entries.getIfPresent(key) instanceof Page page ? page : null);
  }

  /**
   * Keeps a page, unless its URL has been dropped since the miss: it may be older than that change.
   *
   * @return what kept the request from sharing another fresh page of the URL
   */
  Set<String> put(Place missed, CacheRequest cacheRequest, VariantSelector needed, Page page) {
    PageKey url = missed.key().with(null);
    while (entries.getIfPresent(url) instanceof Variants current
        && current.isOfSameVersionAs(missed.variants())) {
      Variants next = current.coveringAlso(needed, page.storedAt());
      Variants.Variant variant = next.select(cacheRequest);
      // The page goes first. A request that met the new variants alone would find neither the page
      // nor this fetch, which is under the old ones, and would fetch the page again.
      entries.put(url.with(variant), page);
      if (entries.asMap().replace(url, current, next)) {
        return next.noteKept(variant, page.storedAt(), page.freshNanos());
      }
    }
    return Set.of();
  }

  void remove(PageKey key) {
    entries.invalidate(key);
  }

  boolean isUncacheable(RequestKind kind) {
    return entries.getIfPresent(kind) != null;
  }

  void setUncacheable(RequestKind kind, boolean uncacheable) {
    if (uncacheable) {
      entries.put(kind, new Entry.Uncacheable());
    } else {
      entries.invalidate(kind);
    }
  }

  /**
   * Counts bytes of responses that are still being recorded. Returns whether they fit in their
   * allowance, which is half of the store's size.
   */
  boolean addRecordingBytes(long bytes) {
    return recordingBytes.addAndGet(bytes) <= capacityBytes / 2;
  }

  long bytes() {
    entries.cleanUp();
    return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }

  private Variants variantsAt(PageKey url, CacheRule rule) {
    if (entries.getIfPresent(url) instanceof Variants known && known.isUnder(rule)) {
      return known;
    }
    return (Variants)
        entries
            .asMap()
            .merge(
                url,
                new Variants(rule),
                (old, fresh) -> ((Variants) old).isUnder(rule) ? old : fresh);
  }

  private static int weigh(Object key, Entry entry) {
    PageKey page = key instanceof RequestKind kind ? kind.fetch().page() : (PageKey) key;
    return OVERHEAD_BYTES + page.bytes() + entry.bytes();
  }
}
