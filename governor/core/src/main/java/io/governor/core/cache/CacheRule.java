package io.governor.core.cache;

import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import io.governor.core.http.Header;
import io.governor.core.http.Parameters;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    NameSet ignoredHeaders,
    NameSet ignoredQuery) {
  public static CacheRule read(Setting setting) {
    Block block =
        setting.block(
            "ttl", "stale", "ignore-cookies", "ignore-address", "ignore-headers", "ignore-query");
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
        NameSet.of(
            block.list("ignore-headers").stream().map(s -> s.parse(CacheRule::header)).toList()),
        NameSet.of(
            block.list("ignore-query").stream().map(s -> s.parse(NameSet::pattern)).toList()));
  }

  /** The rule in one line, for {@code explain}. */
  public String describe() {
    return "fresh for "
        + Units.show(ttl)
        + (stale.isZero() ? "" : ", then stale for " + Units.show(stale))
        + (ignoreCookies ? ", whatever cookies a request has" : "")
        + (ignoreAddress ? ", whatever its address" : "")
        + (ignoredHeaders.isEmpty() ? "" : ", ignoring the headers " + ignoredHeaders)
        + (ignoredQuery.isEmpty() ? "" : ", ignoring the parameters " + ignoredQuery);
  }

  /** The query without its ignored parameters, or null if nothing is left. */
  public @Nullable String keptOf(@Nullable String query) {
    if (query == null || ignoredQuery.isEmpty()) {
      return query;
    }
    String kept = Stream.of(query.split("&")).filter(pair -> !ignores(pair)).collect(joining("&"));
    return kept.isEmpty() ? null : kept;
  }

  public boolean ignoresParameter(String name) {
    return ignoredQuery.contains(name);
  }

  private boolean ignores(String pair) {
    return ignoresParameter(Parameters.decode(pair.split("=", 2)[0]));
  }

  private static String header(String text) {
    String name = NameSet.pattern(Header.token(text).toLowerCase(Locale.ROOT));
    return switch (name) {
      case "cookie" -> throw new IllegalArgumentException("for cookies, set ignore-cookies = true");
      case "authorization" ->
          throw new IllegalArgumentException(
              "Authorization is a login: only a response with Cache-Control: public is shared");
      default -> name;
    };
  }
}
