package io.governor.core.http;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A request with no body and no server behind it, as from a log or a command line. */
public record PlainRequest(
    String method,
    String contextPath,
    String rawPath,
    @Nullable String rawQuery,
    String host,
    String peer,
    List<Header> allHeaders)
    implements Request {

  /** A request from loopback for a target such as {@code /items/7?view=full}. */
  public static PlainRequest of(String method, String target) {
    int mark = target.indexOf('?');
    String path = mark < 0 ? target : target.substring(0, mark);
    String query = mark < 0 ? null : target.substring(mark + 1);
    return new PlainRequest(method, "", path, query, "localhost", "127.0.0.1", List.of());
  }

  /** The request as it is now, without its body. */
  public static PlainRequest copyOf(Request request) {
    List<Header> headers =
        request.headerNames().stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .distinct()
            .flatMap(name -> request.headers(name).stream().map(line -> new Header(name, line)))
            .toList();
    return new PlainRequest(
        request.method(),
        request.contextPath(),
        request.rawPath(),
        request.rawQuery(),
        request.host(),
        request.peer(),
        headers);
  }

  /** This request with other lines for one header. */
  public PlainRequest replacing(String name, List<String> lines) {
    var all = new ArrayList<>(allHeaders);
    all.removeIf(header -> header.name().equalsIgnoreCase(name));
    lines.forEach(line -> all.add(new Header(name, line)));
    return new PlainRequest(method, contextPath, rawPath, rawQuery, host, peer, all);
  }

  public PlainRequest from(String address) {
    return new PlainRequest(method, contextPath, rawPath, rawQuery, host, address, allHeaders);
  }

  public PlainRequest with(String name, String value) {
    var more = new ArrayList<>(allHeaders);
    more.add(new Header(name, value));
    return new PlainRequest(method, contextPath, rawPath, rawQuery, host, peer, more);
  }

  @Override
  public String path() {
    return RequestPaths.canonical(rawPath);
  }

  @Override
  public long contentLength() {
    String length = header("Content-Length");
    if (length != null) {
      return Long.parseLong(length);
    }
    return header("Transfer-Encoding") == null ? 0 : -1;
  }

  @Override
  public List<String> headers(String name) {
    return allHeaders.isEmpty()
        ? List.of()
        : allHeaders.stream()
            .filter(h -> h.name().equalsIgnoreCase(name))
            .map(Header::value)
            .toList();
  }

  @Override
  public List<String> headerNames() {
    return allHeaders.stream().map(Header::name).toList();
  }

  @Override
  public InputStream body() {
    return InputStream.nullInputStream();
  }
}
