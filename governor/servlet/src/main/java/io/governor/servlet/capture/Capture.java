package io.governor.servlet.capture;

import io.governor.core.cache.Fill;
import io.governor.core.cache.MissCause;
import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the application for a cache miss. The response goes to the container as it is written, so
 * its client sees nothing of the cache; a copy is taken on the way.
 */
public final class Capture {
  private Capture() {}

  /**
   * Calls the chain, and ends the fill.
   *
   * @return null if the application's response stands. Otherwise the response has been reset, and
   *     the caller sends this: the stale page in place of a failure, or a 304.
   */
  public static @Nullable Reply run(
      Fill fill, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    List<Header> earlier = RecordedResponse.headersOf(response);
    var recording = new Recording(fill, response);
    var filling =
        new FillRequest(
            new KeptQueryRequest(request, fill.rule()), recording, fill.needsWholePage());
    var recorded = new RecordedResponse(filling, response, recording);
    Reply replacement = null;
    try {
      watch(fill, filling, recorded, chain);
      if (recording.isReplaced()) {
        replacement = fill.fallBack();
      } else if (request.isAsyncStarted() || !recording.isOn()) {
        recording.stop();
      } else {
        replacement = offer(fill, recorded.asReply(earlier), recording);
      }
    } catch (IOException | ServletException | RuntimeException e) {
      if (!recording.canBeReplaced()) {
        throw e;
      }
      request.getServletContext().log("Governor sends a stale page in place of this failure", e);
      replacement = fill.fallBack();
    } finally {
      fill.abandon();
    }
    if (replacement == null || response.isCommitted()) {
      return null;
    }
    response.reset();
    earlier.forEach(header -> response.addHeader(header.name(), header.value()));
    return replacement;
  }

  /**
   * Calls the chain, and keeps the response out of the cache if it is for someone in particular.
   *
   * <p>This is done ahead of the application's filters and again behind them, since security and
   * session libraries show their user only on a wrapper that they pass down.
   */
  public static void watch(
      Fill fill, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    // Asked before as well as after: a page that signs its user out is still that user's.
    if (isSomeones(request)) {
      fill.declineAsPersonal();
    }
    chain.doFilter(request, response);
    if (!request.isAsyncStarted() && isSomeones(request)) {
      fill.decline(response.getStatus(), MissCause.SESSION);
    }
  }

  private static @Nullable Reply offer(Fill fill, @Nullable Reply whole, Recording recording) {
    if (whole == null) {
      recording.stop();
      return null;
    }
    return fill.offer(whole, recording.reads());
  }

  private static boolean isSomeones(HttpServletRequest request) {
    return request.getUserPrincipal() != null || request.getSession(false) != null;
  }
}
