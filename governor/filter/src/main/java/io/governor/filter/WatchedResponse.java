package io.governor.filter;

import io.governor.servlet.AdmittedRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import org.jspecify.annotations.Nullable;

/** Tells an admitted request the content type of its response, however the application sets it. */
final class WatchedResponse extends HttpServletResponseWrapper {
  private final AdmittedRequest admitted;

  WatchedResponse(HttpServletResponse response, AdmittedRequest admitted) {
    super(response);
    this.admitted = admitted;
  }

  @Override
  public void setContentType(@Nullable String type) {
    super.setContentType(type);
    admitted.noteContentType(type, this::isCommitted);
  }

  @Override
  public void setHeader(String name, @Nullable String value) {
    super.setHeader(name, value);
    noteHeader(name, value);
  }

  @Override
  public void addHeader(String name, @Nullable String value) {
    super.addHeader(name, value);
    noteHeader(name, value);
  }

  private void noteHeader(String name, @Nullable String value) {
    if ("Content-Type".equalsIgnoreCase(name)) {
      admitted.noteContentType(value, this::isCommitted);
    }
  }
}
