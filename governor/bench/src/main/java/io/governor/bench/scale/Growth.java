package io.governor.bench.scale;

import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Words;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which a conf can grow. {@code N} stands for the number of a route. */
enum Growth {
  LITERAL("GET /shop/page-N", "/shop/page-N"),
  TEMPLATE("GET /shop/kind-N/{id}/view", "/shop/kind-N/42/view"),
  PREFIX("/shop/module-N/*", "/shop/module-N/a/b"),
  SUFFIX("*.vN.json", "/shop/a.vN.json"),
  QUERY("/shop.do?module=shop&action=N", "/shop.do?action=N&module=shop"),
  /** Literal routes on a bulkhead of one, so that every request waits for the one before it. */
  QUEUED("GET /shop/page-N", "/shop/page-N"),
  DENY("GET /shop/page-N", "/shop/page-N");

  static final int SMALL = 10;

  private final String match;
  private final String target;

  Growth(String match, String target) {
    this.match = match;
    this.target = target;
  }

  /** Every route has a lane of its own, and every request pays one limit by address. */
  String conf(int size, Random random) {
    return """
        limits.all { key = address, rate = "1000000/s" }
        bulkheads.main { max = %d, queue = 10, wait = 1min }
        clients.deny = [%s]
        routes = [%s]
        """
        .formatted(
            this == QUEUED ? 1 : 20,
            Stream.generate(() -> '"' + block(random) + '"')
                .limit(this == DENY ? size : 0)
                .collect(joining("\n")),
            IntStream.range(0, routes(size))
                .mapToObj(n -> match.replace("N", "" + n))
                .map("{ match = \"%s\", limits = [all], bulkhead = main }"::formatted)
                .collect(joining("\n")));
  }

  String target(int size, Random random) {
    return target.replace("N", "" + random.nextInt(routes(size)));
  }

  static String address(Random random) {
    return random.ints(4, 0, 256).mapToObj(Integer::toString).collect(joining("."));
  }

  @Override
  public String toString() {
    return Words.of(this);
  }

  private int routes(int size) {
    return this == DENY ? SMALL : size;
  }

  /** Half are single addresses, and the rest blocks of every length from 20 to 31. */
  private static String block(Random random) {
    return address(random) + (random.nextBoolean() ? "" : "/" + random.nextInt(20, 32));
  }
}
