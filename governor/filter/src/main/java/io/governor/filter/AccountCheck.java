package io.governor.filter;

import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Admission;
import io.governor.core.client.AccountSource;
import io.governor.core.http.Reply;
import io.governor.servlet.AdmittedRequest;
import io.governor.servlet.Installation;
import io.governor.servlet.Replies;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.security.Principal;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The check of one application's limits by account. Thread-safe.
 *
 * <p>Its place is behind the application's filters, where any login is known and a refusal keeps
 * their headers. But where a filter serves the pages, as Struts does, no request gets that far.
 * Once that is seen, an account that the container or the session tells is checked ahead of them.
 */
final class AccountCheck {
  private static final Logger LOG = LoggerFactory.getLogger(AccountCheck.class);

  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile boolean filtersServePages;

  /** Checks the limits that wait for the account, and sends the refusal if there is one. */
  static boolean passes(
      Admission admission, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    admission.signIn(accountOf(admission, request));
    Installation governor = requireNonNull(Installation.of(request.getServletContext()));
    Reply refusal = governor.blockingWaits().settle(admission, admission.advance());
    if (refusal != null) {
      Replies.send(refusal, response);
      return false;
    }
    Replies.setHeaders(admission.headers(), response);
    return true;
  }

  /** Runs a dispatch through the application's filters, and sees that it does not escape. */
  void around(
      AdmittedRequest admitted,
      HttpServletRequest request,
      HttpServletResponse response,
      FilterChain chain)
      throws IOException, ServletException {
    Admission admission = admitted.admission;
    boolean due =
        admission.awaitsAccount() && request.getDispatcherType() == DispatcherType.REQUEST;
    String account = due ? accountOf(admission, request) : null;
    if (account != null && filtersServePages && !passes(admission, request, response)) {
      return;
    }
    admitted.run(request, response, chain);
    if (admission.awaitsAccount()
        && !request.isAsyncStarted()
        && !request.getMethod().equals("OPTIONS")) {
      noteSkipped(admission, account, response.getStatus() / 100 == 2);
    }
  }

  /** A filter that only redirects, as at a login, is let be until a client overdoes that. */
  private void noteSkipped(Admission admission, @Nullable String account, boolean servedPage) {
    if (account != null) {
      if (!admission.chargeAfterwards(account) || servedPage) {
        filtersServePages = true;
      }
    } else if (servedPage && warned.compareAndSet(false, true)) {
      LOG.warn(
          "A filter of {}/ answered a request itself, so its limits by account"
              + " were not checked. If that filter serves pages, as Struts does, declare {} just"
              + " ahead of it.",
          admission.request().contextPath(),
          AccountFilter.class.getName());
    }
  }

  private static @Nullable String accountOf(Admission admission, HttpServletRequest request) {
    AccountSource source = admission.policy().clients().account();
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
