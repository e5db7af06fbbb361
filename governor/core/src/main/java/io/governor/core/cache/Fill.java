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
  private final CacheRequest cacheRequest;
  private final PageStore.Place place;
  private final Fetches.Id id;
  private final @Nullable Page stale;
  private final @Nullable Runnable endFetch;
  private long recordedBytes;
  private boolean ended;

  Fill(
      ResponseCache cache,
      CacheRule rule,
      CacheRequest cacheRequest,
      PageStore.Place place,
      @Nullable Page stale,
      @Nullable Runnable endFetch) {
    this.cache = cache;
    this.rule = rule;
    this.cacheRequest = cacheRequest.frozen();
    this.place = place;
    id = new Fetches.Id(place.key(), cacheRequest.personalBy(rule) != null);
    this.stale = stale;
    this.endFetch = endFetch;
  }

  /**
   * Whether other requests wait for it, so that the application must send the page and not a 304.
   */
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
    return cache.store().addRecordingBytes(bytes);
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
      Page page = cacheRequest.mayFill() ? keep(response, reads) : null;
      return page != null && page.isKnownTo(cacheRequest.request())
          ? page.replyTo(cacheRequest.request(), cache.nanos())
          : null;
    } finally {
      release();
    }
  }

  /** The response cannot be kept, for a reason that only the adapter sees. */
  public void decline(int status, MissCause why) {
    if (claim()) {
      noteUncacheable(status, why);
      release();
    }
  }

  /** The request is a signed-in user's, so its response says nothing of the page for others. */
  public void declineAsPersonal() {
    if (claim()) {
      note(List.of(MissCause.SESSION));
      // If it looks anonymous, marking it uncacheable would mark all anonymous requests too.
      if (!looksAnonymous()) {
        setUncacheable(true);
      }
      release();
    }
  }

  /** The stale page to send, as the application is overloaded or failing; null if there is none. */
  public @Nullable Reply fallBack() {
    abandon();
    return stale == null ? null : cache.serveStale(stale, cacheRequest);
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
    MissCause missCause = Cacheability.missCauseIn(response, now);
    if (missCause == null && !terms.isPublic()) {
      missCause = cacheRequest.personalBy(rule);
    }
    if (missCause == null && mayShowCookies(terms, reads)) {
      missCause = MissCause.COOKIES_READ;
    }
    if (missCause != null) {
      noteUncacheable(response.status(), missCause);
      return null;
    }
    var page = new Page(response, terms, cache.nanos());
    Set<String> differing =
        cache
            .store()
            .put(place, cacheRequest, VariantSelector.of(terms, reads, rule, cacheRequest), page);
    note(differing.stream().map(name -> MissCause.differing(name, terms.vary())).toList());
    setUncacheable(false);
    return page;
  }

  /**
   * Whether the page may depend on cookies. Unlike ignored parameters, they are not hidden from the
   * application: an application that misses its cookie may set a new one, and so sign its user out.
   */
  private boolean mayShowCookies(Cacheability terms, RequestReads reads) {
    return reads.headers().contains("cookie")
        && cacheRequest.hasCookies()
        && !terms.isPublic()
        && !terms.vary().contains("cookie");
  }

  private void note(List<MissCause> met) {
    cache.missCauses().note(cacheRequest.route(), rule, met);
  }

  private void noteUncacheable(int status, MissCause why) {
    boolean failed = status >= 500 || status == 429 || status == 400;
    if (failed || status == 304 || !cacheRequest.mayFill()) {
      return;
    }
    note(List.of(why));
    setUncacheable(true);
    // If the page is gone, every variant is removed. If an anonymous request gets an uncacheable
    // answer, only its variant is.
    if (stale != null && (status == 404 || status == 410)) {
      cache.store().remove(id.page().with(null));
    } else if (stale != null && looksAnonymous()) {
      cache.store().remove(id.page());
    }
  }

  private boolean looksAnonymous() {
    return !id.personal() && !cacheRequest.hasCookies();
  }

  private void setUncacheable(boolean uncacheable) {
    cache.store().setUncacheable(RequestKind.of(id, cacheRequest), uncacheable);
  }

  private synchronized boolean claim() {
    boolean first = !ended;
    ended = true;
    return first;
  }

  private void release() {
    cache.store().addRecordingBytes(-recordedBytes);
    if (endFetch != null) {
      endFetch.run();
    }
  }
}
