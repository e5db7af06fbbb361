package io.governor.admin;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.governor.core.conf.Words;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Logs a one-line summary of refusals: at once when they begin, then every ten seconds. */
final class RefusalSummary {
  private static final long PAUSE_NANOS = SECONDS.toNanos(10);
  private static final int MOST_CAUSES = 5;

  private final Meters meters;
  private final Consumer<String> log;
  private Totals logged;
  private boolean pausing;

  RefusalSummary(Meters meters, Totals atStart, Consumer<String> log) {
    this.meters = meters;
    this.log = log;
    logged = atStart;
  }

  void update(Totals now) {
    if (!pausing || now.nanos() - logged.nanos() >= PAUSE_NANOS) {
      flush(now);
    }
  }

  /** Logs the refusals since the last line. */
  void flush(Totals now) {
    Totals span = now.since(logged);
    logged = now;
    pausing = !span.refusals().isEmpty();
    logRefusals("Refused", span, Cause::isEnforced);
    logRefusals("Dry run: would have refused", span, cause -> !cause.isEnforced());
  }

  private void logRefusals(String opening, Totals span, Predicate<Cause> which) {
    Collection<List<Cause>> causes =
        span.causes().stream()
            .filter(which)
            .collect(
                groupingBy(c -> List.of(c.refuser(), c.reason()), LinkedHashMap::new, toList()))
            .values();
    if (!causes.isEmpty()) {
      log.accept(
          "%s %d in the last %d s%s: %s%s"
              .formatted(
                  opening,
                  span.refused(which),
                  Math.max(1, Math.round((double) span.nanos() / 1e9)),
                  // The offered requests are no fit total, since a request may be refused long
                  // after it arrived.
                  span.offered() + span.served() == 0 ? "" : ", and served " + span.served(),
                  causes.stream()
                      .limit(MOST_CAUSES)
                      .map(alike -> describe(alike.get(0), span.refused(alike::contains)))
                      .collect(joining("; ")),
                  causes.size() > MOST_CAUSES ? "; and others" : ""));
    }
  }

  private String describe(Cause cause, long count) {
    String whom = meters.mainClientOf(cause).map(key -> ", mostly from \"" + key + "\"").orElse("");
    return "%d by %s (%s%s)".formatted(count, cause.refuser(), Words.of(cause.reason()), whom);
  }
}
