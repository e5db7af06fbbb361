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

/** Tells of refusals in one line now and then: at once when they begin, then every ten seconds. */
final class RefusalSummary {
  private static final long PAUSE_NANOS = SECONDS.toNanos(10);
  private static final int MOST_CAUSES = 5;

  private final Meters meters;
  private final Consumer<String> log;
  private Totals told;
  private boolean pausing;

  RefusalSummary(Meters meters, Totals atStart, Consumer<String> log) {
    this.meters = meters;
    this.log = log;
    told = atStart;
  }

  void update(Totals now) {
    if (!pausing || now.nanos() - told.nanos() >= PAUSE_NANOS) {
      flush(now);
    }
  }

  /** Tells of whatever is still untold. */
  void flush(Totals now) {
    Totals span = now.since(told);
    told = now;
    pausing = !span.refusals().isEmpty();
    tell("Refused", span, Cause::isEnforced);
    tell("Dry run: would have refused", span, cause -> !cause.isEnforced());
  }

  private void tell(String opening, Totals span, Predicate<Cause> which) {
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
                  // Not "of so many offered": a request may be refused long after it came.
                  span.offered() + span.served() == 0 ? "" : ", and served " + span.served(),
                  causes.stream()
                      .limit(MOST_CAUSES)
                      .map(alike -> describe(alike.get(0), span.refused(alike::contains)))
                      .collect(joining("; ")),
                  causes.size() > MOST_CAUSES ? "; and others" : ""));
    }
  }

  private String describe(Cause cause, long count) {
    String whom = meters.culpritOf(cause).map(key -> ", mostly from \"" + key + "\"").orElse("");
    return "%d by %s (%s%s)".formatted(count, cause.refuser(), Words.of(cause.reason()), whom);
  }
}
