package io.governor.filter;

import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Admission;
import io.governor.core.cache.Fill;
import io.governor.core.client.AccountSource;
import io.governor.core.http.Reply;
import io.governor.filter.capture.Capture;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.security.Principal;
import org.jspecify.annotations.Nullable;

/**
 * Stands behind the application's filters, where its login is known. It checks the limits by
 * account, and keeps the pages of those who are logged in out of the cache.
 */
public final class AccountFilter implements Filter {
  @Override
  public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
      throws IOException, ServletException {
    if (!(in.getAttribute(Passage.ATTRIBUTE) instanceof Passage passage
        && in instanceof HttpServletRequest request
        && out instanceof HttpServletResponse response)) {
      chain.doFilter(in, out);
      return;
    }
    Admission admission = passage.admission;
    if (admission.awaitsAccount()) {
      admission.signIn(accountOf(request, admission.policy().clients().account()));
      Installation governor = requireNonNull(Installation.of(request.getServletContext()));
      Reply refusal = governor.shell().settle(admission, admission.advance());
      if (refusal != null) {
        Replies.send(refusal, response);
        return;
      }
      Replies.setHeaders(admission.headers(), response);
    }
    Fill fill = admission.fill();
    if (fill == null) {
      chain.doFilter(request, response);
    } else {
      Capture.watch(fill, request, response, chain);
    }
  }

  private static @Nullable String accountOf(HttpServletRequest request, AccountSource source) {
    Object account = request.getUserPrincipal();
    if (source.kind() == AccountSource.Kind.SESSION) {
      HttpSession session = request.getSession(false);
      account = session == null ? null : session.getAttribute(source.name());
    }
    if (account instanceof Principal principal) {
      return principal.getName();
    }
    return account == null ? null : account.toString();
  }
}
