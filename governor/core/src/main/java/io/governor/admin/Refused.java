package io.governor.admin;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.governor.admin.HeavyHitters.Share;
import io.governor.core.conf.Words;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table of refusals. The layer and the rule are those of the meters.
 *
 * @param by what in fact refused, such as the route whose max held a bulkhead's requests back
 */
record Refused(
    String layer,
    String rule,
    String by,
    String reason,
    String mode,
    long total,
    double perSecond,
    List<Share> whom,
    @Nullable String line) {
  private static final int MOST_CLIENTS = 6;

  /** Those that refuse most now come first; then those that have refused most. */
  static List<Refused> in(Snapshot now, Diagnosis diagnosis) {
    return now.totals().causes().stream()
        .filter(cause -> now.totals().refused(cause) > 0)
        .collect(groupingBy(c -> List.of(c.withoutDetail(), diagnosis.obstacleOf(c).name())))
        .values()
        .stream()
        .map(alike -> of(alike, now, diagnosis))
        .sorted(comparingDouble(Refused::perSecond).thenComparingLong(Refused::total).reversed())
        .toList();
  }

  private static Refused of(List<Cause> alike, Snapshot now, Diagnosis diagnosis) {
    Totals present = now.present();
    Cause cause = Collections.max(alike, comparingLong((Cause c) -> present.refused(c)));
    Obstacle obstacle = diagnosis.obstacleOf(cause);
    return new Refused(
        Words.of(cause.layer()),
        cause.rule(),
        obstacle.name(),
        Words.of(cause.reason()),
        Words.of(cause.mode()),
        now.totals().refused(alike::contains),
        TrafficPoint.round(present.perSecond(present.refused(alike::contains))),
        now.meters().mostRefusedBy(cause, MOST_CLIENTS),
        obstacle.place());
  }
}
