package io.governor.servlet.capture;

import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The response that the application writes to on a miss. */
final class RecordedResponse extends HttpServletResponseWrapper {
  /** These decide whether a response may be kept, whoever set them. */
  private static final Set<String> DECIDING = Set.of("cache-control", "set-cookie", "vary");

  private final FillRequest request;
  private final HttpServletResponse response;
  private final Recording recording;
  private @Nullable RecordedStream stream;
  private @Nullable RecordedWriter writer;
  private @Nullable Locale locale;
  private boolean encodedByApplication;

  RecordedResponse(FillRequest request, HttpServletResponse response, Recording recording) {
    super(response);
    this.request = request;
    this.response = response;
    this.recording = recording;
  }

  static List<Header> headersOf(HttpServletResponse response) {
    var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(response.getHeaderNames());
    var headers = new ArrayList<Header>();
    for (String name : names) {
      response.getHeaders(name).forEach(value -> headers.add(new Header(name, value)));
    }
    return headers;
  }

  /**
   * What the application sent, or null if the copy is not all of it. Headers are read from the
   * container, which sets some behind any wrapper, such as a session's cookie.
   *
   * @param earlier the headers that layers in front had set, for this one request
   */
  @Nullable Reply asReply(List<Header> earlier) {
    byte[] body = recording.body();
    String length = response.getHeader("Content-Length");
    if (length != null && !length.equals(Integer.toString(body.length))) {
      return null;
    }
    List<Header> headers = headersOf(response);
    headers.removeIf(
        header ->
            earlier.contains(header) && !DECIDING.contains(header.name().toLowerCase(Locale.ROOT)));
    if (!encodedByApplication) {
      // A connector that compresses does so behind the copy.
      headers.removeIf(header -> header.name().equalsIgnoreCase("Content-Encoding"));
    }
    // Tomcat holds these two apart until it commits.
    addIfAbsent(headers, "Content-Type", response.getContentType());
    addIfAbsent(headers, "Content-Language", locale == null ? null : locale.toLanguageTag());
    return new Reply(response.getStatus(), headers, body);
  }

  /**
   * After a forward, Tomcat 11 unwraps the response and shuts the innermost for good. One that is
   * to carry the stale page must stay open, so the way to it ends here. Tomcat then closes the
   * writer, as other containers do, and that is dropped with the rest of the failure.
   */
  @Override
  public ServletResponse getResponse() {
    return recording.isReplaced() ? withoutWayIn(response) : super.getResponse();
  }

  @Override
  public ServletOutputStream getOutputStream() throws IOException {
    if (stream == null) {
      stream = new RecordedStream(super.getOutputStream(), recording);
    }
    return stream;
  }

  @Override
  public PrintWriter getWriter() throws IOException {
    if (writer == null) {
      writer = new RecordedWriter(super.getWriter(), recording);
    }
    return writer;
  }

  @Override
  public void flushBuffer() throws IOException {
    if (!recording.isReplaced()) {
      recording.noteFlush();
      super.flushBuffer();
    }
  }

  @Override
  public void resetBuffer() {
    super.resetBuffer();
    recording.clear();
  }

  @Override
  public void reset() {
    super.reset();
    recording.clear();
    stream = null;
    writer = null;
    locale = null;
  }

  @Override
  public void sendError(int status) throws IOException {
    noteError(status);
    if (!recording.isReplaced()) {
      super.sendError(status);
    }
  }

  @Override
  public void sendError(int status, String message) throws IOException {
    noteError(status);
    if (!recording.isReplaced()) {
      super.sendError(status, message);
    }
  }

  @Override
  public void setTrailerFields(Supplier<Map<String, String>> supplier) {
    recording.stop();
    super.setTrailerFields(supplier);
  }

  @Override
  public void setLocale(Locale locale) {
    super.setLocale(locale);
    this.locale = locale;
  }

  @Override
  public void setHeader(String name, String value) {
    encodedByApplication |= "Content-Encoding".equalsIgnoreCase(name);
    super.setHeader(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    encodedByApplication |= "Content-Encoding".equalsIgnoreCase(name);
    super.addHeader(name, value);
  }

  /** The container ignores an included servlet's error, and the page goes on. */
  private void noteError(int status) {
    if (request.getDispatcherType() != DispatcherType.INCLUDE) {
      recording.noteError(status);
    }
  }

  /**
   * A proxy for the response. It is no {@code ServletResponseWrapper}, so Tomcat cannot unwrap it.
   */
  private static HttpServletResponse withoutWayIn(HttpServletResponse response) {
    return (HttpServletResponse)
        Proxy.newProxyInstance(
            RecordedResponse.class.getClassLoader(),
            new Class<?>[] {HttpServletResponse.class},
            (proxy, method, arguments) ->
                MethodHandles.publicLookup()
                    .unreflect(method)
                    .bindTo(response)
                    .invokeWithArguments(arguments));
  }

  private static void addIfAbsent(List<Header> headers, String name, @Nullable String value) {
    if (value != null && headers.stream().noneMatch(h -> h.name().equalsIgnoreCase(name))) {
      headers.add(new Header(name, value));
    }
  }
}
