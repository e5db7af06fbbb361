package io.governor.core.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What Governor may know of an HTTP request, whichever server or log it comes from. */
public interface Request {
  /** A host's name has no letter case, and means the same with a closing dot. */
  static String canonicalHost(String host) {
    return (host.endsWith(".") ? host.substring(0, host.length() - 1) : host)
        .toLowerCase(Locale.ROOT);
  }

  String method();

  /** The decoded, normalised path, with its context path and without path parameters. */
  String path();

  /** The application's context path; empty for the root. */
  String contextPath();

  /** The path as it was sent: not decoded, and with its path parameters. */
  String rawPath();

  /** The query as it was sent. */
  @Nullable String rawQuery();

  /** The host that the client asked for, without a port. */
  String host();

  /** The address at the other end of the connection. */
  String peer();

  /** The length that the request declares for its body: 0 if it has none, -1 if it is chunked. */
  long contentLength();

  /** Every line of the header, in order. */
  List<String> headers(String name);

  /** The names of its headers, in any letter case. A name may be repeated. */
  default List<String> headerNames() {
    return List.of();
  }

  /** The body. Reading blocks, and takes the body from the application. */
  InputStream body() throws IOException;

  /**
   * The start of the body, which the application still gets. Reading blocks the first time.
   *
   * @param bytes the most to read; the same in each call
   */
  default byte[] peekBody(int bytes) throws IOException {
    return new byte[0];
  }

  /** Whether the connection to this server is encrypted. */
  default boolean isSecure() {
    return false;
  }

  default int port() {
    return 80;
  }

  default boolean hasClientCertificate() {
    return false;
  }

  /** Whether a security constraint of the container covers the path. */
  default boolean isGuarded() {
    return false;
  }

  /** The request is refused, or in a dry run would be. A server keeps that for its access log. */
  default void noteRefusal(Refusal refusal, boolean dryRun) {}

  default @Nullable String header(String name) {
    List<String> lines = headers(name);
    return lines.isEmpty() ? null : lines.get(0);
  }

  /** The decoded values of a query parameter. A form body is never read. */
  default List<String> queryValues(String name) {
    return Parameters.ofQuery(rawQuery(), name);
  }

  default @Nullable String cookie(String name) {
    return Parameters.ofCookies(headers("Cookie"), name);
  }
}
