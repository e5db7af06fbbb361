package io.governor.filter;

import io.governor.core.admission.Admission;
import io.governor.core.client.AccountSource;
import io.governor.core.http.Reply;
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
 * Stands behind the application's filters, where its login is known, to check limits by account.
 */
public final class AccountFilter implements Filter {
  private final Installation installation;

  public AccountFilter(Installation installation) {
    this.installation = installation;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (request.getAttribute(Passage.ATTRIBUTE) instanceof Passage passage
        && passage.admission.awaitsAccount()
        && request instanceof HttpServletRequest http
        && response instanceof HttpServletResponse out) {
      Admission admission = passage.admission;
      admission.signIn(accountOf(http, admission.policy().clients().account()));
      Reply refusal = installation.shell().settle(admission, admission.advance());
      if (refusal != null) {
        Replies.send(refusal, out);
        return;
      }
      Replies.setHeaders(admission.headers(), out);
    }
    chain.doFilter(request, response);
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
