package io.governor.core.cache;

import io.governor.core.http.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A miss: the request goes on to the application, and its response is offered here.
 *
 * <p>Whoever gets one calls {@link #abandon} when the request ends, however it ends. The first of
 * {@link #offer}, {@link #decline}, {@link #fallBack} and {@link #abandon} releases the waiters,
 * and nothing is kept after it. Thread-safe; never waits.
 */
public final class Fill implements Lookup {
  static final int LARGEST_BODY = 1 << 20;

  private final ResponseCache cache;
  private final CacheRule rule;
  private final CacheRequest visit;
  private final PageStore.Place place;
  private final Fetches.Id id;
  private final @Nullable Page stale;
  private final @Nullable Runnable endFetch;
  private long recordedBytes;
  private boolean ended;

  Fill(
      ResponseCache cache,
      CacheRule rule,
      CacheRequest visit,
      PageStore.Place place,
      @Nullable Page stale,
      @Nullable Runnable endFetch) {
    this.cache = cache;
    this.rule = rule;
    this.visit = visit.frozen();
    this.place = place;
    id = new Fetches.Id(place.key(), visit.personalBy(rule) != null);
    this.stale = stale;
    this.endFetch = endFetch;
  }

  /** Whether others count on it, so that the application must send the page and not a 304. */
  public boolean needsWholePage() {
    return endFetch != null;
  }

  /** The application must not be shown the query parameters that this ignores. */
  public CacheRule rule() {
    return rule;
  }

  public boolean hasStale() {
    return stale != null;
  }

  /** Asks for room to record more of the body. If there is none, the fill is to be declined. */
  public synchronized boolean makeRoom(int bytes) {
    if (ended || recordedBytes + bytes > LARGEST_BODY) {
      return false;
    }
    recordedBytes += bytes;
    return cache.store().arrive(bytes);
  }

  /**
   * Keeps the response, if it may be kept. The caller knows that no user was signed in for it.
   *
   * @return a 304 to send in its place, if the request's conditions ask for one
   */
  public @Nullable Reply offer(Reply response, RequestReads reads) {
    if (!claim()) {
      return null;
    }
    try {
      Page page = visit.mayFill() ? keep(response, reads) : null;
      return page != null && page.isKnownTo(visit.request())
          ? page.replyTo(visit.request(), cache.nanos())
          : null;
    } finally {
      release();
    }
  }

  /** The response cannot be kept, for a reason that only the adapter sees. */
  public void decline(int status, MissCause why) {
    if (claim()) {
      noteUnkept(status, why);
      release();
    }
  }

  /** The request is a signed-in user's, so its response says nothing of the page for others. */
  public void declineAsSomeones() {
    if (claim()) {
      note(List.of(MissCause.SESSION));
      // With nothing to tell it from an anonymous request, its mark would be everyone's.
      if (!looksAnonymous()) {
        setUnkept(true);
      }
      release();
    }
  }

  /** The stale page to send, as the application is overloaded or failing; null if there is none. */
  public @Nullable Reply fallBack() {
    abandon();
    return stale == null ? null : cache.serveStale(stale, visit);
  }

  /** Gives up, so that another request can fetch the page. Safe to call at any time. */
  public void abandon() {
    if (claim()) {
      release();
    }
  }

  private @Nullable Page keep(Reply response, RequestReads reads) {
    Instant now = cache.instant();
    Cacheability terms = Cacheability.of(response, rule, now);
    MissCause obstacle = Cacheability.obstacleIn(response, now);
    if (obstacle == null && !terms.isPublic()) {
      obstacle = visit.personalBy(rule);
    }
    if (obstacle == null && mayShowCookies(terms, reads)) {
      obstacle = MissCause.COOKIES_READ;
    }
    if (obstacle != null) {
      noteUnkept(response.status(), obstacle);
      return null;
    }
    var page = new Page(response, terms, cache.nanos());
    Set<String> differing =
        cache.store().put(place, visit, VariantSelector.of(terms, reads, rule, visit), page);
    note(differing.stream().map(name -> MissCause.differing(name, terms.vary())).toList());
    setUnkept(false);
    return page;
  }

  /**
   * Cookies are not hidden as ignored parameters are: an application that misses its cookie may set
   * a new one, and so sign its user out.
   */
  private boolean mayShowCookies(Cacheability terms, RequestReads reads) {
    return reads.headers().contains("cookie")
        && visit.hasCookies()
        && !terms.isPublic()
        && !terms.vary().contains("cookie");
  }

  private void note(List<MissCause> met) {
    cache.obstacles().note(visit.route(), rule, met);
  }

  private void noteUnkept(int status, MissCause why) {
    boolean failed = status >= 500 || status == 429 || status == 400;
    if (failed || status == 304 || !visit.mayFill()) {
      return;
    }
    note(List.of(why));
    setUnkept(true);
    // Every variant is withdrawn if the page is gone; this one, if this is now the answer for
    // anyone.
    if (stale != null && (status == 404 || status == 410)) {
      cache.store().remove(id.page().with(null));
    } else if (stale != null && looksAnonymous()) {
      cache.store().remove(id.page());
    }
  }

  private boolean looksAnonymous() {
    return !id.personal() && !visit.hasCookies();
  }

  private void setUnkept(boolean unkept) {
    cache.store().setUnkept(RequestKind.of(id, visit), unkept);
  }

  private synchronized boolean claim() {
    boolean first = !ended;
    ended = true;
    return first;
  }

  private void release() {
    cache.store().arrive(-recordedBytes);
    if (endFetch != null) {
      endFetch.run();
    }
  }
}
