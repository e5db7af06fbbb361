package io.governor.admin;

import static java.util.stream.Collectors.joining;

import io.governor.admin.HeavyHitters.Share;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time in which one rule or resource turned requests away.
 *
 * @param from in ISO 8601, as is {@code until}
 * @param by the rule or the resource, as the table of refusals names it
 * @param routes those that had a sizeable part of the refusals, as do the {@code clients}
 * @param sentence the diagnosis at its worst
 */
record Incident(
    String from,
    String until,
    boolean over,
    String by,
    String mode,
    long refused,
    long abandoned,
    List<Share> routes,
    List<Share> clients,
    String sentence,
    @Nullable String line) {

  long lost() {
    return refused + abandoned;
  }

  /** All of it in one line, for the log. */
  String describe() {
    if (lost() == 0) { // Only an outage is an incident without lost requests.
      return "Incident from %s to %s: %s".formatted(from, until, sentence);
    }
    return "Incident from %s to %s: %s %s %d%s%s%s. At its worst: %s"
        .formatted(
            from,
            until,
            by,
            mode.equals(Words.of(Mode.DRY_RUN)) ? "would have refused" : "refused",
            refused,
            abandoned == 0 ? "" : ", and clients abandoned " + abandoned,
            listed("routes", routes),
            listed("clients", clients),
            sentence);
  }

  private static String listed(String title, List<Share> shares) {
    return shares.isEmpty()
        ? ""
        : shares.stream()
            .map(part -> "\"%s\" %d%%".formatted(part.key(), Math.round(100 * part.share())))
            .collect(joining(", ", "; " + title + " ", ""));
  }
}
