package io.governor.servlet.capture;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** The request that the application sees on a miss. */
final class FillRequest extends HttpServletRequestWrapper {
  private final Recording recording;
  private final boolean unconditional;

  FillRequest(HttpServletRequest request, Recording recording, boolean unconditional) {
    super(request);
    this.recording = recording;
    this.unconditional = unconditional;
  }

  @Override
  public AsyncContext startAsync() {
    recording.noteAsync();
    return super.startAsync();
  }

  @Override
  public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
    recording.noteAsync();
    return super.startAsync(request, response);
  }

  @Override
  public @Nullable String getHeader(String name) {
    return isHidden(name) ? null : super.getHeader(name);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    return isHidden(name) ? Collections.emptyEnumeration() : super.getHeaders(name);
  }

  @Override
  public long getDateHeader(String name) {
    return isHidden(name) ? -1 : super.getDateHeader(name);
  }

  @Override
  public Enumeration<String> getHeaderNames() {
    var names = Collections.list(super.getHeaderNames());
    names.removeIf(this::isHidden);
    return Collections.enumeration(names);
  }

  private boolean isHidden(String name) {
    return unconditional
        && ("If-None-Match".equalsIgnoreCase(name) || "If-Modified-Since".equalsIgnoreCase(name));
  }
}
