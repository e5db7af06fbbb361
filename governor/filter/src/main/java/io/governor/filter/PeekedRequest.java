package io.governor.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.http.Field;
import io.governor.core.http.Parameters;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request whose body a limit has looked at, with that body given back. The container no longer
 * parses a form from it, so this does.
 */
final class PeekedRequest extends HttpServletRequestWrapper {
  /** As in Tomcat. Only a dry run lets more than a few kilobytes come this way. */
  private static final int LARGEST_FORM = 2 << 20;

  private final ByteArrayInputStream peeked;
  private @Nullable ServletInputStream stream;
  private @Nullable BufferedReader reader;
  private @Nullable Map<String, List<String>> form;

  PeekedRequest(HttpServletRequest request, byte[] peeked) {
    super(request);
    this.peeked = new ByteArrayInputStream(peeked);
  }

  @Override
  public ServletInputStream getInputStream() throws IOException {
    if (stream == null) {
      stream = new Body(super.getInputStream());
    }
    return stream;
  }

  @Override
  public BufferedReader getReader() throws IOException {
    if (reader == null) {
      reader = new BufferedReader(new InputStreamReader(getInputStream(), charset()));
    }
    return reader;
  }

  /** Asked anew each time, since a dispatch brings parameters of its own. */
  @Override
  public Map<String, String[]> getParameterMap() {
    var all = new LinkedHashMap<>(super.getParameterMap());
    form()
        .forEach(
            (name, values) -> all.merge(name, values.toArray(String[]::new), PeekedRequest::both));
    return Collections.unmodifiableMap(all);
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    return getParameterMap().get(name);
  }

  @Override
  public @Nullable String getParameter(String name) {
    String[] values = getParameterValues(name);
    return values == null ? null : values[0];
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(getParameterMap().keySet());
  }

  private Map<String, List<String>> form() {
    if (form == null) {
      var fields = new LinkedHashMap<String, List<String>>();
      if (stream == null && getMethod().equals("POST") && Field.isForm(getContentType())) {
        Charset charset = charset();
        Parameters.forEachInForm(
            wholeBody(charset),
            charset,
            (name, value) -> fields.computeIfAbsent(name, first -> new ArrayList<>()).add(value));
        fields.remove("");
      }
      form = fields;
    }
    return form;
  }

  private String wholeBody(Charset charset) {
    try {
      byte[] body = getInputStream().readNBytes(LARGEST_FORM + 1);
      if (body.length > LARGEST_FORM) {
        throw new IOException("the form is larger than " + LARGEST_FORM + " bytes");
      }
      return new String(body, charset);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Jetty reads a form as UTF-8 unless it is told otherwise, and Tomcat as the standard says. */
  private Charset charset() {
    String name = getCharacterEncoding();
    if (name != null) {
      return Charset.forName(name);
    }
    boolean onJetty = KnownContainer.of(this).orElse(null) == KnownContainer.JETTY;
    return onJetty && Field.isForm(getContentType()) ? UTF_8 : ISO_8859_1;
  }

  private static String[] both(String[] first, String[] second) {
    return Stream.concat(Stream.of(first), Stream.of(second)).toArray(String[]::new);
  }

  /** What was looked at, and then whatever the container still has. */
  private final class Body extends ServletInputStream {
    private final ServletInputStream rest;

    Body(ServletInputStream rest) {
      this.rest = rest;
    }

    @Override
    public int read() throws IOException {
      return peeked.available() > 0 ? peeked.read() : rest.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return peeked.available() > 0
          ? peeked.read(into, offset, length)
          : rest.read(into, offset, length);
    }

    @Override
    public boolean isFinished() {
      return peeked.available() == 0 && rest.isFinished();
    }

    @Override
    public boolean isReady() {
      return peeked.available() > 0 || rest.isReady();
    }

    /** The container does not know that there is more to read than it has. */
    @Override
    public void setReadListener(ReadListener listener) {
      rest.setReadListener(
          new ReadListener() {
            @Override
            public void onDataAvailable() throws IOException {
              listener.onDataAvailable();
            }

            @Override
            public void onAllDataRead() throws IOException {
              if (peeked.available() > 0) {
                listener.onDataAvailable();
              }
              listener.onAllDataRead();
            }

            @Override
            public void onError(Throwable failure) {
              listener.onError(failure);
            }
          });
    }
  }
}
