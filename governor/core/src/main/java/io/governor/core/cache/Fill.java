package io.governor.core.cache;

import io.governor.core.http.Reply;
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
  private final Visit visit;
  private final Flights.Id id;
  private final @Nullable Page stale;
  private final @Nullable Runnable endFlight;
  private long recordedBytes;
  private boolean ended;

  Fill(
      ResponseCache cache,
      CacheRule rule,
      Visit visit,
      Flights.Id id,
      @Nullable Page stale,
      @Nullable Runnable endFlight) {
    this.cache = cache;
    this.rule = rule;
    this.visit = visit;
    this.id = id;
    this.stale = stale;
    this.endFlight = endFlight;
  }

  /** Whether others count on it, so that the application must send the page and not a 304. */
  public boolean needsWholePage() {
    return endFlight != null;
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
    return cache.shelf().arrive(bytes);
  }

  /**
   * Keeps the response, if it may be kept. The caller knows that no user was signed in for it.
   *
   * @return a 304 to send in its place, if the request's conditions ask for one
   */
  public @Nullable Reply offer(Reply response) {
    if (!claim()) {
      return null;
    }
    try {
      Page page = visit.mayFill() ? keep(response) : null;
      return page != null && page.isKnownTo(visit.request())
          ? page.replyTo(visit.request(), cache.nanos())
          : null;
    } finally {
      release();
    }
  }

  /** The response cannot be kept: it is large, streamed or async, or it signs someone in. */
  public void decline(int status) {
    if (claim()) {
      noteUnkept(status);
      release();
    }
  }

  /** The request is a signed-in user's, so its response says nothing of the page for others. */
  public void declineAsSomeones() {
    if (claim()) {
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

  private @Nullable Page keep(Reply response) {
    Terms terms = Terms.of(response, rule, cache.instant());
    if (terms == null || (id.personal() && !terms.isPublic())) {
      noteUnkept(response.status());
      return null;
    }
    var page = new Page(response, rule, terms, cache.nanos());
    cache.shelf().put(id.page(), visit.request(), terms.vary(), page);
    setUnkept(false);
    return page;
  }

  private void noteUnkept(int status) {
    boolean failed = status >= 500 || status == 429 || status == 400;
    if (failed || status == 304 || !visit.mayFill()) {
      return;
    }
    setUnkept(true);
    // The old page has been withdrawn if it is gone, or if this is now the answer for just anyone.
    if (stale != null && (status == 404 || status == 410 || looksAnonymous())) {
      cache.shelf().remove(id.page());
    }
  }

  private boolean looksAnonymous() {
    return !id.personal() && !visit.has("Cookie");
  }

  private void setUnkept(boolean unkept) {
    cache.shelf().setUnkept(Audience.of(id, visit), unkept);
  }

  private synchronized boolean claim() {
    boolean first = !ended;
    ended = true;
    return first;
  }

  private void release() {
    cache.shelf().arrive(-recordedBytes);
    if (endFlight != null) {
      endFlight.run();
    }
  }
}
