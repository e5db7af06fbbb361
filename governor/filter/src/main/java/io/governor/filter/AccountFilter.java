package io.governor.filter;

import io.governor.core.admission.Admission;
import io.governor.core.cache.Fill;
import io.governor.servlet.AdmittedRequest;
import io.governor.servlet.capture.Capture;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Stands behind the application's filters, where its login is known. It checks the limits by
 * account, and keeps the pages of those who are logged in out of the cache.
 */
public final class AccountFilter implements Filter {
  @Override
  public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
      throws IOException, ServletException {
    if (!(in.getAttribute(AdmittedRequest.ATTRIBUTE) instanceof AdmittedRequest admitted
        && in instanceof HttpServletRequest request
        && out instanceof HttpServletResponse response)) {
      chain.doFilter(in, out);
      return;
    }
    Admission admission = admitted.admission;
    if (admission.awaitsAccount() && !AccountCheck.passes(admission, request, response)) {
      return;
    }
    Fill fill = admission.fill();
    if (fill == null) {
      chain.doFilter(request, response);
    } else {
      Capture.watch(fill, request, response, chain);
    }
  }
}
