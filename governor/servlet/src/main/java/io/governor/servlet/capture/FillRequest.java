package io.governor.servlet.capture;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The request that the application sees on a miss. It notes what the application reads. */
final class FillRequest extends HttpServletRequestWrapper {
  /**
   * Spring Security copies the address into the record of an anonymous visitor, as soon as anyone
   * asks who the user is. Its rules about addresses ask the request for themselves.
   */
  private static final String ONLY_RECORDS_ADDRESS =
      "org.springframework.security.web.authentication.WebAuthenticationDetails";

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
    recording.noteHeaderRead(name);
    return isHidden(name) ? null : super.getHeader(name);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    recording.noteHeaderRead(name);
    return isHidden(name) ? Collections.emptyEnumeration() : super.getHeaders(name);
  }

  @Override
  public long getDateHeader(String name) {
    recording.noteHeaderRead(name);
    return isHidden(name) ? -1 : super.getDateHeader(name);
  }

  @Override
  public Enumeration<String> getHeaderNames() {
    var names = Collections.list(super.getHeaderNames());
    names.removeIf(this::isHidden);
    return Collections.enumeration(names);
  }

  @Override
  public int getIntHeader(String name) {
    recording.noteHeaderRead(name);
    return super.getIntHeader(name);
  }

  @Override
  public Cookie @Nullable [] getCookies() {
    recording.noteHeaderRead("Cookie");
    return super.getCookies();
  }

  @Override
  public @Nullable String getRequestedSessionId() {
    String id = super.getRequestedSessionId();
    if (id != null) {
      recording.noteHeaderRead("Cookie");
    }
    return id;
  }

  @Override
  public Locale getLocale() {
    recording.noteHeaderRead("Accept-Language");
    return super.getLocale();
  }

  @Override
  public Enumeration<Locale> getLocales() {
    recording.noteHeaderRead("Accept-Language");
    return super.getLocales();
  }

  @Override
  public @Nullable String getContentType() {
    recording.noteHeaderRead("Content-Type");
    return super.getContentType();
  }

  @Override
  public String getRemoteAddr() {
    if (!StackWalker.getInstance().walk(FillRequest::onlyRecordsAddress)) {
      recording.noteAddressRead();
    }
    return super.getRemoteAddr();
  }

  @Override
  public String getRemoteHost() {
    recording.noteAddressRead();
    return super.getRemoteHost();
  }

  /** A JSP that fails sets this and forwards to its {@code errorPage}, which may answer 200. */
  @Override
  public void setAttribute(String name, @Nullable Object value) {
    if (value instanceof Throwable && name.endsWith(".jsp.jspException")) {
      recording.noteError(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
    }
    super.setAttribute(name, value);
  }

  /** The caller is the first frame that is not some wrapper passing the call on. */
  private static boolean onlyRecordsAddress(Stream<StackWalker.StackFrame> frames) {
    return frames
        .dropWhile(frame -> frame.getMethodName().equals("getRemoteAddr"))
        .limit(1)
        .anyMatch(caller -> caller.getClassName().equals(ONLY_RECORDS_ADDRESS));
  }

  private boolean isHidden(String name) {
    return unconditional
        && ("If-None-Match".equalsIgnoreCase(name) || "If-Modified-Since".equalsIgnoreCase(name));
  }
}
