package io.governor.filter;

import io.governor.core.admission.Admission;
import io.governor.core.http.Reply;
import io.governor.servlet.AdmittedRequest;
import io.governor.servlet.Installation;
import io.governor.servlet.Presentation;
import io.governor.servlet.Replies;
import io.governor.servlet.ServletView;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Governs a web application from the front of its filter chain. A request is admitted once, however
 * often it is dispatched, and not at all here if the server's connector has already done it.
 */
public final class GovernorFilter implements Filter {
  private final AccountCheck accounts = new AccountCheck();
  private @Nullable DropIn dropIn;

  /** Null in a bundled filter that leaves the work to the launcher's. */
  private @Nullable Installation installation;

  /** Null under the launcher, whose connector admits every request. */
  private @Nullable ContainerHost container;

  /** The container calls this. */
  public GovernorFilter() {}

  GovernorFilter(@Nullable ContainerHost container) {
    this.container = container;
  }

  @Override
  public void init(FilterConfig config) {
    ServletContext context = config.getServletContext();
    if (DropIn.isNeededIn(context)) {
      dropIn = DropIn.hold(context);
      dropIn.setReady(true);
      container = dropIn.container;
    }
    installation = Installation.of(context);
  }

  @Override
  public void destroy() {
    if (dropIn != null) {
      dropIn.setReady(false);
      dropIn.release();
    }
  }

  @Override
  public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
      throws IOException, ServletException {
    Installation governor = installation;
    if (governor == null
        || !(in instanceof HttpServletRequest request
            && out instanceof HttpServletResponse response)) {
      chain.doFilter(in, out);
    } else if (request.getAttribute(AdmittedRequest.ATTRIBUTE)
        instanceof AdmittedRequest admitted) {
      accounts.around(admitted, request, response, chain);
    } else if (request.getDispatcherType() == DispatcherType.REQUEST) {
      ContainerHost threads = container;
      long lagNanos = threads == null ? 0 : threads.arrive(request, governor.node());
      try {
        admit(governor, lagNanos, request, response, chain);
      } finally {
        if (threads != null) {
          threads.leave();
        }
      }
    } else {
      chain.doFilter(request, response);
    }
  }

  private void admit(
      Installation governor,
      long lagNanos,
      HttpServletRequest request,
      HttpServletResponse response,
      FilterChain chain)
      throws IOException, ServletException {
    var received = ReceivedRequest.behind(request, governor.node().conf().policy().clients());
    // The container has checked its constraints by now: whoever passed one has a principal.
    var view =
        new ServletView(
            received == null ? request : received,
            () -> request.getUserPrincipal() != null,
            request::getInputStream);
    Admission admission = governor.node().admission(view, lagNanos);
    try {
      Reply reply = governor.blockingWaits().settle(admission, admission.advance());
      if (reply != null) {
        if (container != null && reply.status() >= HttpServletResponse.SC_BAD_REQUEST) {
          container.noteRefusal();
        }
        Replies.send(reply, response);
        return;
      }
      var admitted = new AdmittedRequest(governor.node(), admission);
      request.setAttribute(AdmittedRequest.ATTRIBUTE, admitted);
      Replies.setHeaders(admission.headers(), response);
      Presentation shown = Presentation.of(admission);
      var watched = new WatchedResponse(response, admitted);
      HttpServletRequest whole =
          view.peeked().length == 0 ? request : new PeekedRequest(request, view.peeked());
      accounts.around(
          admitted,
          new PresentedRequest(whole, received == null ? shown : shown.ofPathAlone(), watched),
          watched,
          chain);
      if (!request.isAsyncStarted()) {
        admission.noteAnswer(response.getStatus(), response.getHeader("Location"));
      }
    } finally {
      if (request.isAsyncStarted()) {
        request.getAsyncContext().addListener(new CloseAtEnd(admission, response));
      } else {
        admission.close();
      }
    }
  }

  /** Lets go when an async request ends. A timeout is followed by completion. */
  private record CloseAtEnd(Admission admission, HttpServletResponse response)
      implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      admission.noteAnswer(response.getStatus(), response.getHeader("Location"));
      admission.close();
    }

    /** Starting async again drops the listeners. */
    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    /** Tomcat 10.1.55 never reports completion if an error page has answered the failure. */
    @Override
    public void onError(AsyncEvent event) {
      admission.close();
    }
  }
}
