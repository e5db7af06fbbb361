package io.governor.core.cache;

import io.governor.core.time.Scheduler;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pages that are being fetched: at most one entry for each request in the server. */
final class Fetches {
  /**
   * A fetch that takes longer is called off, so that a request which hangs does not keep others
   * waiting.
   */
  static final long LONGEST_NANOS = 10_000_000_000L;

  /**
   * Personal requests have a fetch of their own. Their responses can seldom be kept, which must not
   * affect anonymous requests.
   */
  record Id(PageKey page, boolean personal) {}

  private final Map<Id, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();
  private final Scheduler scheduler;

  Fetches(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Done when the fetch ends; null if there is none. */
  @Nullable CompletableFuture<?> find(Id id) {
    return running.get(id);
  }

  /** Starts a fetch and returns what ends it, or null if another request was first. */
  @Nullable Runnable lead(Id id) {
    var ended = new CompletableFuture<Boolean>();
    if (running.putIfAbsent(id, ended) != null) {
      return null;
    }
    Runnable end =
        () -> {
          running.remove(id, ended);
          ended.complete(true);
        };
    Scheduler.Alarm alarm = scheduler.after(LONGEST_NANOS, end);
    return () -> {
      alarm.cancel();
      end.run();
    };
  }
}
