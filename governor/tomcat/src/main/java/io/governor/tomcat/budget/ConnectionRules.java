package io.governor.tomcat.budget;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the connection layer allows.
 *
 * @param most the connections that may be open
 * @param perAddress the written cap on one address's; null for {@code auto}
 * @param headerDeadline zero for none
 * @param mostUnfinished the connections that may be in the middle of their headers
 * @param uploads the workers that may wait for request bodies
 */
public record ConnectionRules(
    int most,
    @Nullable BudgetEntry perAddress,
    Duration headerDeadline,
    MinDataRate body,
    MinDataRate response,
    int mostUnfinished,
    int uploads) {
  private static final Duration HEADER_DEADLINE = Duration.ofSeconds(10);
  private static final Duration GRACE = Duration.ofSeconds(5);
  private static final int BYTES_PER_SECOND = 500;

  /** Unfinished headers keep a processor, with its buffers for headers both ways. */
  private static final int UNFINISHED_KB = 40;

  static ConnectionRules read(Block server, int most, int workers, Machine machine) {
    Block rates = server.section("min-rate").block("body", "response", "grace");
    Duration grace = rates.find("grace").map(ConnectionRules::grace).orElse(GRACE);
    return new ConnectionRules(
        most,
        server
            .unlessAuto("max-connections-per-address")
            .map(setting -> BudgetEntry.written(setting, Integer.MAX_VALUE))
            .orElse(null),
        server.find("header-deadline").map(Setting::duration).orElse(HEADER_DEADLINE),
        minRate(rates, "body", grace),
        minRate(rates, "response", grace),
        (int) Math.min(most, machine.heapBytes() / 5 / (UNFINISHED_KB << 10)),
        Math.max(1, workers - workers / 4));
  }

  /** The same for a connector that has a number of connections of its own; below 1 for no limit. */
  public ConnectionRules within(int connections) {
    int own = connections > 0 ? connections : Integer.MAX_VALUE;
    return new ConnectionRules(
        own, perAddress, headerDeadline, body, response, Math.min(own, mostUnfinished), uploads);
  }

  /** Above this many connections, idle and stalled ones are closed. */
  public int crowded() {
    return most - most / 5;
  }

  /** How the layer treats one address, for the printed budget. */
  BudgetEntry perAddressInWords() {
    return perAddress != null
        ? perAddress
        : BudgetEntry.derived(
            crowded(),
            "80% of max-connections; past that in all, the idle and stalled ones of whoever holds most are closed");
  }

  public BudgetEntry uploadsInWords() {
    return BudgetEntry.derived(
        uploads,
        "3/4 of the workers, who count as 200 at most on auto, and half of these for one address; header-deadline %s, min-rate %d B/s in and %d out after %s"
            .formatted(
                Units.show(headerDeadline),
                body.bytesPerSecond(),
                response.bytesPerSecond(),
                Units.show(body.grace())));
  }

  private static MinDataRate minRate(Block rates, String key, Duration grace) {
    return rates
        .unlessAuto(key)
        .map(rate -> new MinDataRate(rate.count(0, Integer.MAX_VALUE), grace, /* isExact= */ true))
        .orElse(new MinDataRate(BYTES_PER_SECOND, grace, /* isExact= */ false));
  }

  private static Duration grace(Setting setting) {
    if (setting.duration().compareTo(Duration.ofSeconds(1)) < 0) {
      throw setting.mistake("expected 1s or more: one lost packet can take that long");
    }
    return setting.duration();
  }
}
