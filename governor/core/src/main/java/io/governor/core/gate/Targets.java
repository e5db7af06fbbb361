package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.http.PlainRequest;
import io.governor.core.http.Request;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out which request a client wants a pass for, from {@code ?path=} and {@code ?method=}. */
final class Targets {
  private static final int LONGEST = 2048;
  private static final List<String> LIKELIEST_METHODS =
      List.of("POST", "GET", "PUT", "PATCH", "DELETE");
  private static final Pattern UNFIT_FOR_A_URL =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]++|%(?!\\p{XDigit}{2})");

  private Targets() {}

  static Request of(Request request, GateRule gate, Site site) throws BadRequest {
    String path = pathIn(request, gate, site);
    String named = first(request, "method");
    List<String> methods =
        named == null ? LIKELIEST_METHODS : List.of(named.toUpperCase(Locale.ROOT));
    // A path is taken with its context path, as a route's is; failing that, as within the context.
    for (String candidate : List.of(path, request.contextPath() + path)) {
      for (String method : methods) {
        Request target = PlainRequest.of(method, candidate);
        GateRule guard = site.gateFor(target);
        if (guard != null && guard.name().equals(gate.name())) {
          return target;
        }
      }
    }
    throw new BadRequest("Gate " + gate.name() + " does not guard that path and method.");
  }

  static @Nullable Request ifGuarded(Request request, GateRule gate, Site site) {
    try {
      return of(request, gate, site);
    } catch (BadRequest unguarded) {
      return null;
    }
  }

  static @Nullable String first(Request request, String name) {
    List<String> values = request.queryValues(name);
    return values.isEmpty() ? null : values.get(0);
  }

  private static String pathIn(Request request, GateRule gate, Site site) throws BadRequest {
    String path = first(request, "path");
    if (path == null) {
      path = site.onlyPathOf(gate);
    }
    if (path == null) {
      throw new BadRequest("Name the target with ?path=, as the gate guards no single path.");
    }
    // A browser would take a path that starts with two slashes for another host.
    if (!path.startsWith("/") || path.startsWith("//") || path.length() > LONGEST) {
      throw new BadRequest("The path starts with one / and has up to " + LONGEST + " characters.");
    }
    return UNFIT_FOR_A_URL
        .matcher(path)
        .replaceAll(unfit -> URLEncoder.encode(unfit.group(), UTF_8).replace("+", "%20"));
  }
}
