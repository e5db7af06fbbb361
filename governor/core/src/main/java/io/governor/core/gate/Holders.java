package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.client.Client;
import io.governor.core.conf.Units;
import io.governor.core.http.Header;
import io.governor.core.http.Request;
import java.time.Duration;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whom a challenge or pass belongs to. Thread-safe.
 *
 * <p>A browser's address can change between two requests, as from IPv6 to IPv4. So a client that is
 * known only by its address gets a signed cookie that names that address, and stays the same holder
 * for as long as it shows the cookie. A client that keeps no cookies is known by its present one.
 *
 * <p>The cookie is its format's version, a token, and the holder in hex, with dots between them.
 */
final class Holders {
  private static final String COOKIE = "governor-gate";
  private static final Pattern FORMAT =
      Pattern.compile("1\\.(?<token>[\\w-]++)\\.(?<holder>(?:[0-9a-f]{2}){1,128})");

  private final Tokens tokens;

  /** One cookie serves every gate, so it lasts as long as any of their tokens. */
  private final Duration life;

  Holders(Tokens tokens, Collection<GateRule> gates) {
    this.tokens = tokens;
    life =
        gates.stream()
            .map(GateRule::ttl)
            .reduce(Challenges.LIFE, (one, other) -> one.compareTo(other) > 0 ? one : other);
  }

  String of(GateRule gate, Request request, Client client, long nowMillis) {
    String earlier = gate.followsBrowserOf(client) ? inCookie(request, nowMillis) : null;
    return earlier != null ? earlier : gate.bind().of(request, client, "");
  }

  /** The headers that go with a new challenge or pass. */
  List<Header> remember(GateRule gate, Request request, Client client, long nowMillis) {
    if (!gate.followsBrowserOf(client)) {
      return List.of();
    }
    String holder = HexFormat.of().formatHex(of(gate, request, client, nowMillis).getBytes(UTF_8));
    String token = tokens.issue(Tokens.cookieScope(holder), nowMillis, life, 0).text();
    String cookie = COOKIE + "=1." + token + "." + holder;
    String lifetime = "; Max-Age=" + Units.wholeSeconds(life.toNanos());
    String reach = "; Path=/; HttpOnly; SameSite=Lax" + (request.isSecure() ? "; Secure" : "");
    return List.of(new Header("Set-Cookie", cookie + lifetime + reach));
  }

  private @Nullable String inCookie(Request request, long nowMillis) {
    String cookie = request.cookie(COOKIE);
    if (cookie == null) {
      return null;
    }
    Matcher parts = FORMAT.matcher(cookie);
    if (!parts.matches()) {
      return null;
    }
    String holder = parts.group("holder");
    return tokens.verify(parts.group("token"), Tokens.cookieScope(holder), nowMillis) == null
        ? null
        : new String(HexFormat.of().parseHex(holder), UTF_8);
  }
}
