package io.governor.servlet.capture;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;

/**
 * Shows the gates' script where the application redirects an order to.
 *
 * <p>A script cannot read a redirect; it can only have it followed. That fails for a payment page
 * on another site, and uses up a message that the next page shows only once. So when the script
 * asks, a redirect goes out as a 200 with its Location, and the script sends the browser there.
 */
public final class Redirects extends HttpServletResponseWrapper {
  private static final String HEADER = "Governor-Redirect";

  private Redirects(HttpServletResponse response) {
    super(response);
  }

  /** The response to give the application: the same one, unless the script sent the request. */
  public static HttpServletResponse reported(
      HttpServletRequest request, HttpServletResponse response) {
    return request.getHeader(HEADER) == null ? response : new Redirects(response);
  }

  /** A 307 or 308 repeats the order elsewhere, which only following it can do. */
  @Override
  public void setStatus(int status) {
    boolean redirects = status >= SC_MOVED_PERMANENTLY && status <= SC_SEE_OTHER;
    if (redirects) {
      setIntHeader(HEADER, status);
    }
    super.setStatus(redirects ? SC_OK : status);
  }

  @Override
  public void sendRedirect(String location) throws IOException {
    sendRedirect(location, SC_FOUND, /* clearBuffer= */ true);
  }

  // These three override methods of Servlet 6.1, where the container has it.

  public void sendRedirect(String location, int status) throws IOException {
    sendRedirect(location, status, /* clearBuffer= */ true);
  }

  public void sendRedirect(String location, boolean clearBuffer) throws IOException {
    sendRedirect(location, SC_FOUND, clearBuffer);
  }

  public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
    if (clearBuffer) {
      resetBuffer();
    }
    setStatus(status);
    setHeader("Location", location);
    flushBuffer();
  }
}
