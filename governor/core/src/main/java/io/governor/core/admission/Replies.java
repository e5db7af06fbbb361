package io.governor.core.admission;

import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Reply;
import io.governor.core.page.Pages;
import io.governor.core.policy.Fallback;
import io.governor.core.policy.Route;

/** Chooses what Governor sends when it answers a request itself. */
record Replies(Call call, LimitStage limits, CacheStage cache, VisitorStage visitors) {
  /** A cached page, or a gate's answer. */
  Reply answering(Reply reply) {
    return visitors.withCookie(reply.with(limits.headers()));
  }

  Reply refusing(Refusal refusal) {
    Reply reply = replyTo(refusal);
    return visitors.withCookie(
        refusal.layer() == Layer.LIMIT ? reply.with(limits.headers()) : reply);
  }

  /** What replaces the application's failure, if a pool was its cause. */
  Reply replacingFailure(Refusal refusal) {
    return replyTo(refusal).without(Pages.REFUSAL_HEADER);
  }

  /**
   * Chooses the first that applies: a stale page, the waiting page, the route's fallback, or the
   * plain refusal.
   */
  private Reply replyTo(Refusal refusal) {
    boolean unavailable = refusal.reason().status() == 503;
    Reply stale = unavailable ? cache.stale() : null;
    if (stale != null) {
      return stale;
    }
    Reply inLine = visitors.answer();
    if (inLine != null) {
      return inLine.with(call.policy().clients().origins().headersFor(call.request()));
    }
    Fallback fallback = unavailable ? call.plan().first(Route::fallback) : null;
    return fallback != null && fallback.suits(call.request().method())
        ? Pages.dress(fallback.reply(), refusal)
        : call.policy()
            .pages()
            .reply(refusal, call.request(), call.enforcement().chance())
            .with(call.policy().clients().origins().headersFor(call.request()));
  }
}
