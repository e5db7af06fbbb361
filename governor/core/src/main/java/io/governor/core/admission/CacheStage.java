package io.governor.core.admission;

import io.governor.core.cache.CacheRequest;
import io.governor.core.cache.CacheRule;
import io.governor.core.cache.Fill;
import io.governor.core.cache.Lookup;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.policy.Route;
import io.governor.core.visitor.VisitorCookie;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Looks one request up in the cache, and offers its response there. */
final class CacheStage {
  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

  private final Call call;
  private @Nullable Lookup lookup;
  private @Nullable Runnable forgetChanged;

  CacheStage(Call call) {
    this.call = call;
  }

  Outcome look() {
    Route route = call.plan().routeWith(Route::cache);
    CacheRule rule = route == null ? null : route.cache();
    if (route == null || rule == null) {
      return Step.PROCEED;
    }
    lookup =
        lookup instanceof Lookup.Wait waited
            ? waited.again().get()
            : call.enforcement().cache().lookup(rule, visit(route.name()));
    if (lookup instanceof Lookup.Hit hit) {
      return new Step.Answer(hit.reply());
    }
    if (lookup instanceof Lookup.Wait wait) {
      CompletableFuture<?> pause =
          Pause.until(wait.ready(), "cache", call.enforcement().waitSlots());
      return pause != null
          ? new Step.Wait(pause)
          : new Refused(new Refusal(Layer.CACHE, route.name(), Reason.QUEUE_FULL, 0));
    }
    return Step.PROCEED;
  }

  /** Where to offer the application's response, if the cache wants it. */
  @Nullable Fill fill() {
    return lookup instanceof Fill fill ? fill : null;
  }

  /** The last good page, for a request that is being refused for want of capacity. */
  @Nullable Reply stale() {
    return lookup instanceof Fill fill ? fill.fallBack() : null;
  }

  /**
   * A change that the application has accepted outdates the page at its address (RFC 9111, 4.4).
   */
  void noteStatus(int status) {
    if (call.policy().caches() && status < 400 && !SAFE_METHODS.contains(call.request().method())) {
      forgetChanged = call.enforcement().cache().forgetting(visit(""));
      forgetChanged.run();
    }
  }

  void close() {
    if (forgetChanged != null) {
      forgetChanged.run(); // An async request makes its change after its first dispatch.
    }
    if (lookup instanceof Fill fill) {
      fill.abandon();
    }
  }

  private CacheRequest visit(String route) {
    Request request = call.request();
    List<String> cookies = request.headers("Cookie");
    Boolean reported =
        call.client().proxied() ? call.policy().clients().reportedSecure(request) : null;
    return new CacheRequest(
        VisitorCookie.isIn(cookies)
            ? PlainRequest.copyOf(request).replacing("Cookie", VisitorCookie.removeFrom(cookies))
            : request,
        route,
        call.client().address(),
        reported != null ? reported : request.isSecure(),
        request.port(),
        request.hasClientCertificate(),
        request.isGuarded(),
        call.policy().loginHeaders());
  }
}
