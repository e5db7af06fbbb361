package io.governor.servlet;

import io.governor.core.admission.Admission;
import io.governor.core.cache.Fill;
import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.SqlFailures;
import io.governor.runtime.Node;
import io.governor.servlet.capture.Capture;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs an admitted request in the application, in the same way under every adapter. */
public final class AdmittedRequest {
  /** The request attribute that holds it, by which a request is known to be admitted already. */
  public static final String ATTRIBUTE = "io.governor.passage";

  private static final String EVENT_STREAM = "text/event-stream";

  public final Admission admission;
  private final Node node;
  private boolean inApplication;
  private boolean streaming;

  public AdmittedRequest(Node node, Admission admission) {
    this.node = node;
    this.admission = admission;
  }

  public static boolean isEventStream(@Nullable String type) {
    return type != null && type.regionMatches(true, 0, EVENT_STREAM, 0, EVENT_STREAM.length());
  }

  /** The application has set the response's type. An event stream keeps only its thread. */
  public void noteContentType(@Nullable String type, BooleanSupplier committed) {
    if (!streaming && isEventStream(type)) {
      streaming = true;
      admission.streams(committed);
    }
  }

  /** Runs one dispatch of the request, with the connections that it borrows counted as its own. */
  public void run(HttpServletRequest request, HttpServletResponse given, FilterChain chain)
      throws IOException, ServletException {
    if (inApplication && request.getDispatcherType() != DispatcherType.ASYNC) {
      chain.doFilter(request, given); // A second Governor filter, or a forward.
      return;
    }
    Header cookie = inApplication ? null : admission.visitorCookie();
    HttpServletResponse response = cookie == null ? given : new WithVisitorCookie(given, cookie);
    inApplication = true;
    Borrower outer = node.borrowAs(admission.borrower());
    admission.enterThread();
    try {
      callApplication(WithoutVisitorCookie.of(request), response, chain);
      if (response.getStatus() == HttpServletResponse.SC_INTERNAL_SERVER_ERROR) {
        answerPoolFailure(request, response);
      }
      if (response.getStatus() >= HttpServletResponse.SC_INTERNAL_SERVER_ERROR) {
        admission.noteFailure();
      }
    } catch (IOException | ServletException | RuntimeException e) {
      // Once the answer has begun, an IOException tells that the client has left.
      if (!(e instanceof IOException && response.isCommitted())) {
        admission.noteFailure();
      }
      if (!SqlFailures.isFromJdbc(e) || !answerPoolFailure(request, response)) {
        throw e;
      }
    } finally {
      admission.leaveThread(request.isAsyncStarted());
      node.borrowAs(outer);
    }
  }

  private void callApplication(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Fill fill = request.getDispatcherType() == DispatcherType.REQUEST ? admission.fill() : null;
    if (fill == null) {
      chain.doFilter(request, response);
      admission.noteStatus(response.getStatus());
    } else {
      Reply replacement = Capture.run(fill, request, response, chain);
      if (replacement != null) {
        Replies.send(replacement, response);
      }
    }
  }

  /** A request that failed for want of a connection is told so, and when to come back. */
  private boolean answerPoolFailure(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Reply reply =
        response.isCommitted() || request.isAsyncStarted() ? null : admission.poolFailure();
    if (reply == null) {
      return false;
    }
    response.reset();
    Replies.send(reply, response);
    return true;
  }
}
