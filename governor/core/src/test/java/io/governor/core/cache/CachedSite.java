package io.governor.core.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.client.Address;
import io.governor.core.conf.ConfFile;
import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Reply;
import io.governor.core.time.ManualTime;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A cache of 1 MiB in front of an application whose responses the test writes. */
final class CachedSite {
  static final RequestReads UNREAD = new RequestReads(Set.of(), false);

  final ManualTime time = new ManualTime();
  final ResponseCache cache =
      new ResponseCache(time, InstantSource.fixed(Instant.parse("2030-06-18T02:00:00Z")), 16 << 20);
  CacheRule rule;

  CachedSite(String conf) {
    reload(conf);
  }

  void reload(String conf) {
    rule = CacheRule.read(ConfFile.parse(conf));
  }

  static PlainRequest request(String method, String target, String... headers) {
    PlainRequest request = PlainRequest.of(method, target);
    for (Header header : headers(headers)) {
      request = request.with(header.name(), header.value());
    }
    return request;
  }

  static CacheRequest visit(PlainRequest request) {
    return new CacheRequest(
        request,
        "/items",
        Address.parse(request.peer()),
        false,
        80,
        false,
        false,
        List.of("x-user"));
  }

  static Reply response(int status, String body, String... headers) {
    return new Reply(status, headers(headers), body.getBytes(UTF_8));
  }

  static Reply page(String body, String... headers) {
    return response(200, body, headers);
  }

  Lookup lookUp(String method, String target, String... headers) {
    return cache.lookup(rule, visit(request(method, target, headers)));
  }

  Lookup get(String... headers) {
    return lookUp("GET", "/items", headers);
  }

  Fill miss(String... headers) {
    return (Fill) get(headers);
  }

  /** The body that the cache answers with, or null if the request goes on to the application. */
  static String bodyOf(Lookup lookup) {
    if (lookup instanceof Fill fill) {
      fill.abandon();
    }
    return lookup instanceof Lookup.Hit hit ? new String(hit.reply().body(), UTF_8) : null;
  }

  private static List<Header> headers(String... lines) {
    return Stream.of(lines)
        .map(line -> line.split(": ", 2))
        .map(pair -> new Header(pair[0], pair[1]))
        .toList();
  }
}
