package io.governor.filter;

import io.governor.core.admission.Admission;
import io.governor.core.http.Reply;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Governs a web application from the front of its filter chain. A request is admitted once, however
 * often it is dispatched, and not at all here if the server's connector has already done it.
 */
public final class GovernorFilter implements Filter {
  private @Nullable Installation installation;

  @Override
  public void init(FilterConfig config) {
    installation = Installation.of(config.getServletContext());
  }

  @Override
  public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
      throws IOException, ServletException {
    if (!(in instanceof HttpServletRequest request
        && out instanceof HttpServletResponse response)) {
      chain.doFilter(in, out);
    } else if (request.getAttribute(Passage.ATTRIBUTE) instanceof Passage passage) {
      passage.run(request, response, chain);
    } else if (request.getDispatcherType() == DispatcherType.REQUEST) {
      admit(request, response, chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  private void admit(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Installation governor = Objects.requireNonNull(installation);
    // The container has checked its constraints by now: whoever passed one has a principal.
    var view = new ServletView(request, () -> request.getUserPrincipal() != null);
    Admission admission = governor.node().admission(view, 0);
    boolean endsLater = false;
    try {
      Reply reply = governor.shell().settle(admission, admission.advance());
      if (reply != null) {
        Replies.send(reply, response);
        return;
      }
      var passage = new Passage(governor.node(), admission);
      request.setAttribute(Passage.ATTRIBUTE, passage);
      Replies.setHeaders(admission.headers(), response);
      passage.run(
          PresentedRequest.of(request, Presentation.of(admission)),
          new WatchedResponse(response, passage),
          chain);
      if (request.isAsyncStarted()) {
        request.getAsyncContext().addListener(new CloseAtEnd(admission));
        endsLater = true;
      }
    } finally {
      if (!endsLater) {
        admission.close();
      }
    }
  }

  /** A timeout or an error is followed by completion, which is the one place to let go. */
  private record CloseAtEnd(Admission admission) implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      admission.close();
    }

    /** Starting async again drops the listeners. */
    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}
  }
}
