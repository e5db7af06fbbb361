package io.governor.core.cache;

import io.governor.core.http.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What the cache makes of a request. */
public sealed interface Lookup permits Lookup.Hit, Lookup.PassThrough, Lookup.Wait, Fill {
  /** Send this; the application is not called. */
  record Hit(Reply reply) implements Lookup {}

  /** Go on as if there were no cache. */
  enum PassThrough implements Lookup {
    INSTANCE
  }

  /**
   * Another request is fetching the page. Ask {@code again} once {@code ready} is done, which is
   * within ten seconds and never with an exception. A request waits twice at most. One that gives
   * up has nothing to release.
   */
  record Wait(CompletableFuture<?> ready, Supplier<Lookup> again) implements Lookup {}
}
