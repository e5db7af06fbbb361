package io.governor.core.cache;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The entry under a URL, which says what distinguishes the URL's pages. Their keys refer to this
 * object, so removing it makes them all unreachable. Equal only to itself. Thread-safe.
 */
final class Variants implements Entry {
  /** How long pages are told apart by something that none of them depends on any more. */
  private static final long NARROW_AFTER_NANOS = 60_000_000_000L;

  private static final int MOST_NOTED_NAMES = 12;
  private static final int LONGEST_NOTED_NAME = 64;

  /** The latest page that was kept, with a hash of each value that selects it. */
  private record Latest(Map<String, Integer> hashes, long freshUntil) {}

  private final CacheRule rule;
  private final VariantSelector selector;

  /** The same object for as long as the URL has not been changed. */
  private final Object version;

  private volatile long neededAt;
  private volatile @Nullable Latest latest;

  /**
   * For a URL that has no page yet. All its requests count as one variant, and so wait for one
   * fetch.
   */
  Variants(CacheRule rule) {
    this(rule, VariantSelector.NOTHING, new Object(), 0);
  }

  private Variants(CacheRule rule, VariantSelector selector, Object version, long now) {
    this.rule = rule;
    this.selector = selector;
    this.version = version;
    neededAt = now;
  }

  /** After a reload, what was kept under another rule is not given out. */
  boolean isUnder(CacheRule current) {
    return rule.equals(current);
  }

  boolean isOfSameVersionAs(Variants other) {
    return version.equals(other.version);
  }

  Variant select(CacheRequest cacheRequest) {
    return new Variant(this, selector.valuesIn(cacheRequest, rule));
  }

  /**
   * These variants if they distinguish requests as the page needs, and otherwise new ones that do.
   */
  Variants coveringAlso(VariantSelector needed, long now) {
    if (needed.equals(selector)) {
      neededAt = now;
      return this;
    }
    boolean lapsed = now - neededAt > NARROW_AFTER_NANOS + rule.ttl().toNanos();
    VariantSelector next = lapsed ? needed : selector.and(needed);
    return next.equals(selector) ? this : new Variants(rule, next, version, now);
  }

  /**
   * Notes a new page. If the previous page is still fresh, returns the names in which their
   * requests differed.
   */
  Set<String> noteKept(Variant variant, long now, long freshNanos) {
    var hashes = new HashMap<String, Integer>();
    variant.values().entrySet().stream()
        .filter(value -> value.getKey().length() <= LONGEST_NOTED_NAME)
        .limit(MOST_NOTED_NAMES)
        .forEach(value -> hashes.put(value.getKey(), value.getValue().hashCode()));
    Latest before = latest;
    latest = new Latest(hashes, now + freshNanos);
    var differing = new TreeSet<String>();
    if (before != null && now - before.freshUntil() < 0) {
      differing.addAll(hashes.keySet());
      differing.addAll(before.hashes().keySet());
      differing.removeIf(name -> Objects.equals(hashes.get(name), before.hashes().get(name)));
    }
    return differing;
  }

  /** Its pages expire each at its own time, so it stays until its room is needed. */
  @Override
  public long lifeNanos() {
    return Long.MAX_VALUE;
  }

  @Override
  public int bytes() {
    return (selector.headers().size() + MOST_NOTED_NAMES / 2) * 2 * LONGEST_NOTED_NAME;
  }

  /** One of a URL's pages. */
  record Variant(Variants among, Map<String, List<String>> values) {
    int bytes() {
      int bytes = 0;
      for (var value : values.entrySet()) {
        bytes += 160 + value.getKey().length();
        bytes += value.getValue().stream().mapToInt(line -> 48 + line.length()).sum();
      }
      return bytes;
    }
  }
}
