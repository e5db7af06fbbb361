package io.governor.bench.load;

import java.time.Duration;
import java.util.Locale;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What became of one stream's requests. Each that was sent is served (2xx in time), refused (429 or
 * 503 in time), late (its client hung up) or failed (another status, or a broken connection).
 *
 * @param seconds the length of the counted part of the stream
 * @param p99Millis of the served requests, from the planned send time; NaN if none was served
 * @param lagMillis the generator's own p99 delay in sending, which the latencies include
 * @param timeline the same figures for each period of the run, by its start, settling included
 * @param visits of those that began in the counted part, if the stream is of visits
 */
public record Result(
    String name,
    double seconds,
    long sent,
    long served,
    long refused,
    long late,
    long failed,
    long connects,
    double p50Millis,
    double p99Millis,
    double refusalP99Millis,
    double lagMillis,
    SortedMap<Duration, Result> timeline,
    @Nullable VisitFigures visits) {

  public double offeredPerSecond() {
    return sent / seconds;
  }

  public double servedPerSecond() {
    return served / seconds;
  }

  /** The part of the requests that was served, from 0 to 1. */
  public double share() {
    return (double) served / Math.max(1, sent);
  }

  /** One line of figures, per second or in milliseconds. Losses round up, so 0 means none. */
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s offered=%.0f served=%.0f share=%.4f p50=%.1f p99=%.1f refused=%.0f refusal_p99=%.1f"
            + " late=%.0f failed=%.0f connects=%.0f lag=%.1f",
        name,
        offeredPerSecond(),
        servedPerSecond(),
        share(),
        p50Millis,
        p99Millis,
        Math.ceil(refused / seconds),
        refusalP99Millis,
        Math.ceil(late / seconds),
        Math.ceil(failed / seconds),
        connects / seconds,
        lagMillis);
  }
}
