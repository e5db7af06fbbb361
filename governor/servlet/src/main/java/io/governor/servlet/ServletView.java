package io.governor.servlet;

import io.governor.core.conf.Words;
import io.governor.core.http.Refusal;
import io.governor.core.http.Request;
import io.governor.core.http.RequestPaths;
import jakarta.servlet.http.HttpServletRequest;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A servlet request as core sees it. It never asks for parameters, which would consume a form. */
public final class ServletView implements Request {
  /** The request attribute from which an access log can tell what refused. */
  private static final String REFUSAL_ATTRIBUTE = "governor.refusal";

  private final HttpServletRequest request;
  private final String rawPath;
  private final String path;
  private final BooleanSupplier guarded;
  private final BodySource source;
  private byte @Nullable [] peeked;

  /** Opens the body in a way that lets the adapter give back what was read. */
  public interface BodySource {
    InputStream open() throws IOException;
  }

  /**
   * The attribute's value, whose text is made only if a log asks for it. The text has no double
   * quote, so that a log can quote it.
   */
  private record LoggedRefusal(Refusal refusal, boolean dryRun) {
    @Override
    public String toString() {
      String words = refusal.refuser().replace('"', '\'') + " " + Words.of(refusal.reason());
      return dryRun ? "dry-run " + words : words;
    }
  }

  /** The supplier tells whether a security constraint covers the request. */
  public ServletView(HttpServletRequest request, BooleanSupplier guarded, BodySource source) {
    this.source = source;
    this.request = request;
    this.guarded = guarded;
    rawPath = request.getRequestURI();
    // The servlet path is not used, since it may already name a welcome file.
    path = RequestPaths.canonical(rawPath);
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public String contextPath() {
    return RequestPaths.decode(request.getServletContext().getContextPath());
  }

  @Override
  public String rawPath() {
    return rawPath;
  }

  @Override
  public @Nullable String rawQuery() {
    return request.getQueryString();
  }

  @Override
  public String host() {
    return request.getServerName();
  }

  @Override
  public String peer() {
    return request.getRemoteAddr();
  }

  @Override
  public boolean isSecure() {
    return request.isSecure();
  }

  @Override
  public int port() {
    return request.getServerPort();
  }

  @Override
  public boolean hasClientCertificate() {
    return request.isSecure()
        && request.getAttribute("jakarta.servlet.request.X509Certificate") != null;
  }

  @Override
  public boolean isGuarded() {
    return guarded.getAsBoolean();
  }

  @Override
  public void noteRefusal(Refusal refusal, boolean dryRun) {
    request.setAttribute(REFUSAL_ATTRIBUTE, new LoggedRefusal(refusal, dryRun));
  }

  @Override
  public long contentLength() {
    long declared = request.getContentLengthLong();
    if (declared >= 0) {
      return declared;
    }
    // HTTP/2 has no header that announces a body of unknown length.
    boolean mayHaveBody =
        request.getProtocol().startsWith("HTTP/1")
            ? request.getHeader("Transfer-Encoding") != null
            : !method().equals("GET") && !method().equals("HEAD");
    return mayHaveBody ? -1 : 0;
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeader(name);
  }

  @Override
  public List<String> headers(String name) {
    Enumeration<String> lines = request.getHeaders(name);
    return lines == null || !lines.hasMoreElements() ? List.of() : Collections.list(lines);
  }

  @Override
  public List<String> headerNames() {
    return Collections.list(request.getHeaderNames());
  }

  @Override
  public byte[] peekBody(int bytes) throws IOException {
    if (peeked == null) {
      peeked = new byte[0];
      if (contentLength() != 0) {
        peeked = source.open().readNBytes(bytes);
      }
    }
    if (peeked.length < Math.min(bytes, contentLength())
        || (peeked.length == 0 && header("Transfer-Encoding") != null)) {
      throw new EOFException("the body was cut short, or something else has read it");
    }
    return peeked;
  }

  /** What has been taken from the body, and is owed to the application. */
  public byte[] peeked() {
    return peeked == null ? new byte[0] : peeked;
  }

  @Override
  public InputStream body() throws IOException {
    return request.getInputStream();
  }
}
