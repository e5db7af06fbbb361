package io.governor.filter;

import static java.util.Objects.requireNonNullElseGet;

import io.governor.core.gate.HiddenPaths;
import io.governor.servlet.Presentation;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;

/** A request as its presentation shows it, for containers whose own cannot be changed. */
final class PresentedRequest extends HttpServletRequestWrapper {
  private final Presentation shown;
  private final ServletResponse response;

  PresentedRequest(HttpServletRequest request, Presentation shown, ServletResponse response) {
    super(request);
    this.shown = shown;
    this.response = response;
  }

  /**
   * The container would hand async code its own request and response, without Governor's wrappers.
   * After a forward it must, or a later dispatch would go to the forward's path.
   */
  @Override
  public AsyncContext startAsync() {
    return getDispatcherType() == DispatcherType.FORWARD
        ? super.startAsync()
        : super.startAsync(this, response);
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

  /** Asked anew each time: a container slips a dispatch's own path in underneath this wrapper. */
  @Override
  public String getRequestURI() {
    return HiddenPaths.withoutPass(super.getRequestURI());
  }

  @Override
  @SuppressWarnings("JdkObsolete") // The servlet API asks for this type.
  public StringBuffer getRequestURL() {
    if (shown.secure() == null && shown.rawPath() == null) {
      return super.getRequestURL();
    }
    var url = new StringBuffer(getScheme()).append("://").append(getServerName());
    if (getServerPort() != (isSecure() ? 443 : 80)) {
      url.append(':').append(getServerPort());
    }
    return url.append(getRequestURI());
  }
}
