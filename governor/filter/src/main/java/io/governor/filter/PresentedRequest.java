package io.governor.filter;

import static java.util.Objects.requireNonNullElseGet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;

/** A request as its presentation shows it, for containers whose own cannot be changed. */
final class PresentedRequest extends HttpServletRequestWrapper {
  private final Presentation shown;

  private PresentedRequest(HttpServletRequest request, Presentation shown) {
    super(request);
    this.shown = shown;
  }

  static HttpServletRequest of(HttpServletRequest request, Presentation shown) {
    return shown.equals(Presentation.UNCHANGED) ? request : new PresentedRequest(request, shown);
  }

  @Override
  public String getRemoteAddr() {
    return requireNonNullElseGet(shown.address(), super::getRemoteAddr);
  }

  @Override
  public String getRemoteHost() {
    return requireNonNullElseGet(shown.address(), super::getRemoteHost);
  }

  @Override
  public boolean isSecure() {
    return requireNonNullElseGet(shown.secure(), super::isSecure);
  }

  @Override
  public String getScheme() {
    return shown.secure() == null ? super.getScheme() : shown.scheme();
  }

  @Override
  public int getServerPort() {
    return shown.secure() == null ? super.getServerPort() : shown.port();
  }

  /** A container may slip a forward's own path in underneath this wrapper. */
  @Override
  public String getRequestURI() {
    String plain = shown.rawPath();
    return plain != null && getDispatcherType() != DispatcherType.FORWARD
        ? plain
        : super.getRequestURI();
  }

  @Override
  @SuppressWarnings("JdkObsolete") // The servlet API asks for this type.
  public StringBuffer getRequestURL() {
    var url = new StringBuffer(getScheme()).append("://").append(getServerName());
    if (getServerPort() != (isSecure() ? 443 : 80)) {
      url.append(':').append(getServerPort());
    }
    return url.append(getRequestURI());
  }
}
