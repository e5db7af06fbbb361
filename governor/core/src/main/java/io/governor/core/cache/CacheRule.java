package io.governor.core.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import io.governor.core.http.Header;
import io.governor.core.http.Parameters;
import io.governor.core.http.Reply;
import java.time.Duration;
import java.util.List;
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
    Names ignoredHeaders,
    Names ignoredQuery) {
  /** A response to a request with more ignored parameters is not searched, and so not kept. */
  private static final int MOST_SOUGHT = 32;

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
        Names.of(
            block.list("ignore-headers").stream().map(s -> s.parse(CacheRule::header)).toList()),
        Names.of(block.list("ignore-query").stream().map(s -> s.parse(Names::pattern)).toList()));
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
  @Nullable String keptOf(@Nullable String query) {
    if (query == null || ignoredQuery.isEmpty()) {
      return query;
    }
    String kept = pairsOf(query).filter(pair -> !ignores(pair)).collect(joining("&"));
    return kept.isEmpty() ? null : kept;
  }

  /**
   * Whether the response repeats an ignored parameter, as a link to the next page or a redirect
   * may.
   */
  boolean isEchoed(@Nullable String query, Reply response) {
    List<String> ignored =
        query == null ? List.of() : pairsOf(query).filter(this::ignores).toList();
    if (ignored.isEmpty()) {
      return false;
    }
    String text = response.headers() + new String(response.body(), ISO_8859_1);
    return ignored.size() > MOST_SOUGHT || ignored.stream().anyMatch(text::contains);
  }

  private boolean ignores(String pair) {
    return ignoredQuery.contains(Parameters.decode(pair.split("=", 2)[0]));
  }

  private static Stream<String> pairsOf(String query) {
    return Stream.of(query.split("&"));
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
