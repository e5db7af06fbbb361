package io.governor.core.limit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Request;
import io.governor.core.route.Match;
import io.governor.core.route.RouteTable;
import io.governor.core.route.UndecidedException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A limit's {@code count}: the answers for which a request stays charged. Every request is charged
 * as it comes, so that many at once cannot pass, and gets the charge back if it was no failure.
 */
public record Failures(Set<Integer> statuses, List<Match> redirects) {
  /**
   * A 500 counts as a failure, since the application may have tried the password before it threw.
   */
  private static final int OUTCOME_UNKNOWN = 500;

  static Failures read(Setting setting) {
    Block block = setting.block("status", "redirect");
    var failures =
        new Failures(
            Set.copyOf(block.list("status").stream().map(s -> s.count(200, 599)).toList()),
            block.list("redirect").stream().map(s -> s.parse(Match::parse)).toList());
    if (failures.statuses.isEmpty() && failures.redirects.isEmpty()) {
      throw block.mistake("needs a \"status\" or a \"redirect\" that tells a failure");
    }
    return failures;
  }

  /** Whether this answer to the request counts as a failure. */
  public boolean include(Request request, int status, @Nullable String location) {
    return statuses.contains(status)
        || status == OUTCOME_UNKNOWN
        || (location != null && !redirects.isEmpty() && leadsToFailure(request, location));
  }

  @Override
  public String toString() {
    return Stream.concat(
            statuses.stream().sorted().map(status -> "status " + status),
            redirects.stream().map(match -> "a redirect to " + match))
        .collect(joining(" or "));
  }

  private boolean leadsToFailure(Request request, String location) {
    try {
      // Java resolves a bare query as an old standard did, without the path's last segment.
      String reference = location.startsWith("?") ? request.rawPath() + location : location;
      URI target = URI.create("http://host" + request.rawPath()).resolve(reference);
      Request next =
          PlainRequest.of(
              "GET", target.getRawPath() + "?" + requireNonNullElse(target.getRawQuery(), ""));
      return !new RouteTable<>(redirects, match -> match).matching(next).isEmpty();
    } catch (IllegalArgumentException | UndecidedException notKnown) {
      return true;
    }
  }
}
