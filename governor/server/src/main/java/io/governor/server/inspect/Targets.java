package io.governor.server.inspect;

import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a request out of a path or a whole URL, as people type it and logs hold it. */
final class Targets {
  /** The host of a request whose target is only a path. */
  static final String NO_HOST = "localhost";

  /** {@link java.net.URI} would reject characters that clients send all the same. */
  private static final Pattern ABSOLUTE =
      Pattern.compile(
          "(?is)https?://(?:[^/?#@]*+@)?(\\[[^]]*+]|[^/?#:]++)(?::\\d*+)?(/|(?=[?#]|$))(.*)");

  private Targets() {}

  /** Null if the target is neither. */
  static @Nullable PlainRequest request(
      String method, String target, String peer, List<Header> headers) {
    String host = NO_HOST;
    String local = target;
    if (!target.startsWith("/")) {
      Matcher url = ABSOLUTE.matcher(target);
      if (!url.matches()) {
        return null;
      }
      host = url.group(1);
      local = "/" + url.group(3);
    }
    int fragment = local.indexOf('#');
    var plain = PlainRequest.of(method, fragment < 0 ? local : local.substring(0, fragment));
    return new PlainRequest(method, "", plain.rawPath(), plain.rawQuery(), host, peer, headers);
  }
}
