package io.governor.bench.server;

import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Words;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How much a conf holds beside the rules that are timed, and how many clients come. */
public enum Size {
  SMALL(10, 10, 1_000),
  LARGE(1_000, 100_000, 100_000);

  public final int routes;
  public final int denied;
  public final int clients;

  Size(int routes, int denied, int clients) {
    this.routes = routes;
    this.denied = denied;
    this.clients = clients;
  }

  /** Routes under {@code /aisle-N}, and denied addresses that the load generator never uses. */
  public String padding() {
    var random = new Random(1);
    return """
        bulkheads.aisles.max = 20
        routes += [%s]
        clients.deny = [%s]
        """
        .formatted(
            IntStream.range(0, routes)
                .mapToObj("{ match = \"GET /aisle-%d/{id}\", bulkhead = aisles }"::formatted)
                .collect(joining("\n")),
            Stream.generate(() -> denied(random)).limit(denied).collect(joining("\n")));
  }

  @Override
  public String toString() {
    return Words.of(this);
  }

  private static String denied(Random random) {
    return "\"%d.%d.%d.%s\""
        .formatted(
            random.nextInt(1, 127),
            random.nextInt(256),
            random.nextInt(256),
            random.nextInt(4) == 0 ? "0/24" : random.nextInt(256));
  }
}
