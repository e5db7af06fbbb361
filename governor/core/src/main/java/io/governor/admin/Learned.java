package io.governor.admin;

import static java.util.Comparator.comparing;

import io.governor.core.admission.Layers;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.learn.Template;
import io.governor.core.route.Match;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the learner knows of one kind of request.
 *
 * @param route the conf line that would settle it; null if a line would do more harm than good
 */
record Learned(
    String match,
    String bulkhead,
    String lane,
    double perSecond,
    double meanMillis,
    @Nullable String route) {

  /** The first matching route wins, so the narrowest come first: the lines can be pasted as is. */
  static List<Learned> in(Layers layers) {
    return layers.learner().templates().stream()
        .filter(template -> !isWildcard(template) || Moment.round(template.perSecond()) > 0)
        .sorted(comparing(template -> sortKey(template.match())))
        .map(template -> of(template, layers))
        .toList();
  }

  private static Learned of(Template template, Layers layers) {
    String pool = template.pool();
    boolean pooled = pool != null && layers.pools().containsKey(pool);
    String bulkhead = pool != null && pooled ? pool : BulkheadRule.WORKERS;
    String match = template.match();
    return new Learned(
        match,
        bulkhead,
        template.lane().name(),
        Moment.round(template.perSecond()),
        Moment.round(template.meanMillis()),
        (template.hasOwnLane() || (pooled && !isWildcard(template))) && isRoute(match)
            ? "routes += { match = \"%s\", bulkhead = \"%s\" }".formatted(match, bulkhead)
            : null);
  }

  /** Such a template catches the first requests of each path, and is idle once they are known. */
  private static boolean isWildcard(Template template) {
    return template.match().endsWith("*");
  }

  /** A route for all paths would end learning; and a client may use a method that no route can. */
  private static boolean isRoute(String match) {
    if (match.matches("(\\S+ )?/\\*")) {
      return false;
    }
    try {
      Match.parse(match);
      return true;
    } catch (IllegalArgumentException notAMatch) {
      return false;
    }
  }

  /** Sorts a name ahead of an id in the same place, and both ahead of a wildcard. */
  private static String sortKey(String match) {
    return (match + "/").replace("/*/", "/\uffff").replace("{id}", "\ufffe");
  }
}
