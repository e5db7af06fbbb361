package io.governor.bench.crash;

import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Kills the shop while it sells, again and again, and audits its embedded database each time. */
@Command(
    name = "crash",
    description =
        "Kills the shop under load, and audits its embedded database. Exits with 1 if it tears.")
public final class CrashCommand implements Callable<Integer> {
  private static final int LONGEST_SALE_MILLIS = 400;

  @Option(names = "--kills", description = "How often the shop is killed.")
  private int kills = 300;

  @Option(names = "--h2", description = "Uses H2 in place of the sample conf's database.")
  private boolean h2;

  @Option(names = "--seed", description = "Chooses the moments of the kills.")
  private long seed = 1;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (kills < 1) {
      throw new IllegalArgumentException("--kills is at least 1");
    }
    var random = new Random(seed);
    int torn = 0;
    long confirmed = 0;
    try (var shop = new DoomedShop(h2)) {
      for (int kill = 1; kill <= kills; kill++) {
        Set<String> orders = shop.sellUntilKilled(random.nextInt(LONGEST_SALE_MILLIS));
        List<String> faults = shop.audit(orders);
        confirmed += orders.size();
        System.out.printf(
            "kill %s, after %s confirmed orders: %s%n",
            kill, orders.size(), faults.isEmpty() ? "whole" : String.join("; ", faults));
        if (!faults.isEmpty()) {
          torn++;
          shop.discardData();
        }
      }
    }
    var verdicts = new Verdicts();
    verdicts.add(List.of(Target.atMost("kills that tore or lost an order", torn, 0)));
    System.out.printf("%n%s kills, and %s confirmed orders.%n%n%s", kills, confirmed, verdicts);
    return verdicts.exitCode();
  }
}
