package io.governor.core.bulkhead;

import io.governor.core.learn.Blame;
import io.governor.core.learn.Template;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pages that visitors ask for. Any thread may look one up. */
final class PageLoads {
  /**
   * Past this many, the pages are forgotten in the next calm. New ones are not listed till then.
   */
  private static final int MOST = 8192;

  /** A page is one hot path of a lane, or else one template. */
  private record Key(Lane lane, @Nullable String path, @Nullable Template template) {}

  private final Map<Key, PageLoad> pages = new ConcurrentHashMap<>();
  private final Blame blame;

  PageLoads(Blame blame) {
    this.blame = blame;
  }

  @Nullable PageLoad find(Lane lane, String method, String path, long now) {
    PageLoad hot = pages.get(new Key(lane, path, null));
    return hot != null ? hot : pages.get(new Key(lane, null, blame.templateOf(method, path, now)));
  }

  /** The flow's page, which is listed if it is new. Null if there is no room for it. */
  @Nullable PageLoad of(Flow flow) {
    String hot = flow.outlier.path();
    var key = new Key(flow.key.lane(), hot, hot == null ? flow.key.template() : null);
    return isFull() ? pages.get(key) : pages.computeIfAbsent(key, absent -> new PageLoad());
  }

  boolean isFull() {
    return pages.size() >= MOST;
  }

  void endShortage() {
    for (PageLoad page : pages.values()) {
      page.crowded = false;
      page.needsWhatIsShort = false;
    }
    if (isFull()) {
      pages.clear();
    }
  }
}
