package io.governor.bench.overload;

import io.governor.bench.server.Database;
import io.governor.bench.server.Setup;
import io.governor.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that the commands on PostgreSQL share. */
final class SizeOptions {
  @Option(names = "--pool", description = "Connections in the pool.")
  private int pool = 20;

  @Option(names = "--query-ms", description = "An order's query time. Rates follow the capacity.")
  private int queryMillis = 10;

  @Option(
      names = "--warm",
      description = "Seconds of calm traffic for each fresh server: 8, or 6 before real traffic.")
  private @Nullable Integer warm;

  @Option(names = "--settle", description = "Seconds of a scenario before counting starts.")
  private int settleSeconds = 3;

  @Option(names = "--seconds", description = "Seconds of a scenario that are counted.")
  private int seconds = 7;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "OPTION",
      description = "An option for each server's JVM, such as -J=-Xlog:gc:/tmp/gc.log.")
  private List<String> jvmOptions = new ArrayList<>();

  Sizes sizes() {
    return warmedFor(warm == null ? 8 : warm);
  }

  Sizes realTrafficSizes() {
    return warmedFor(warm == null ? 6 : warm);
  }

  private Sizes warmedFor(int warmSeconds) {
    if (pool < 1 || queryMillis < 1 || seconds < 1 || warmSeconds < 0 || settleSeconds < 0) {
      throw new IllegalArgumentException(
          "--pool, --query-ms and --seconds must be at least 1, and --warm and --settle at least 0");
    }
    return new Sizes(
        pool,
        queryMillis,
        Duration.ofSeconds(warmSeconds),
        Duration.ofSeconds(settleSeconds),
        Duration.ofSeconds(seconds));
  }

  Setup setupOn(Postgres postgres) {
    return Setup.standard(Database.of(postgres), pool, jvmOptions);
  }
}
