package io.governor.core.cache;

import io.governor.core.time.Scheduler;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pages that are being fetched: at most one entry for each request in the server. */
final class Fetches {
  /** A fetch that takes longer is called off, so that a request which hangs holds nobody. */
  static final long LONGEST_NANOS = 10_000_000_000L;

  /**
   * Personal requests are fetched apart: what they get can seldom be kept, and says nothing of
   * others'.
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
