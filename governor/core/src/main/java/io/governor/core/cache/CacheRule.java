package io.governor.core.cache;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import io.governor.core.http.Header;
import java.time.Duration;
import java.util.Locale;

/**
 * A route's {@code cache} block.
 *
 * @param ttl how long a response is fresh, at most
 * @param stale how long after that it may stand in for one that cannot be had
 * @param ignoredHeaders in lower case
 */
public record CacheRule(
    Duration ttl,
    Duration stale,
    boolean ignoreCookies,
    boolean ignoreAddress,
    Names ignoredHeaders) {
  public static CacheRule read(Setting setting) {
    Block block =
        setting.block("ttl", "stale", "ignore-cookies", "ignore-address", "ignore-headers");
    Duration ttl = block.find("ttl").map(Setting::duration).orElse(Duration.ofSeconds(1));
    Duration stale = block.find("stale").map(Setting::duration).orElse(Duration.ZERO);
    if (ttl.isZero() && stale.isZero()) {
      throw block.mistake("keeps nothing: give \"ttl\" or \"stale\" a time above zero");
    }
    return new CacheRule(
        ttl,
        stale,
        block.flag("ignore-cookies"),
        block.flag("ignore-address"),
        Names.of(
            block.list("ignore-headers").stream().map(s -> s.parse(CacheRule::header)).toList()));
  }

  /** The rule in one line, for {@code explain}. */
  public String describe() {
    return "fresh for "
        + Units.show(ttl)
        + (stale.isZero() ? "" : ", then stale for " + Units.show(stale))
        + (ignoreCookies ? ", whatever cookies a request has" : "")
        + (ignoreAddress ? ", whatever its address" : "")
        + (ignoredHeaders.isEmpty() ? "" : ", ignoring the headers " + ignoredHeaders);
  }

  private static String header(String text) {
    String name = Names.pattern(Header.token(text).toLowerCase(Locale.ROOT));
    return switch (name) {
      case "cookie" -> throw new IllegalArgumentException("for cookies, set ignore-cookies = true");
      case "authorization" ->
          throw new IllegalArgumentException(
              "Authorization is a login: only a response with Cache-Control: public is shared");
      default -> name;
    };
  }
}
