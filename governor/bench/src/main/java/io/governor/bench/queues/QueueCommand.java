package io.governor.bench.queues;

import io.governor.Governor;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.queue.DurableQueue;
import io.governor.testing.Postgres;
import io.governor.testing.TempFolder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One queue through the Java API, as it grows deeper. */
@Command(
    name = "queue",
    description = "Times puts and deliveries through the Java API, on a shallow and a deep queue.")
public final class QueueCommand implements Callable<Integer> {
  private static final int MOST_ITEMS = 10_000_000;
  private static final int WARM_UP_ITEMS = 30_000;
  private static final int CALLERS = 64;

  private enum Store {
    H2,
    POSTGRESQL
  }

  @Option(names = "--databases", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
  private List<Store> stores = List.of(Store.values());

  @Option(names = "--depths", split = ",", description = "Items in the queue, for each row.")
  private List<Integer> depths = List.of(10_000, 1_000_000);

  @Option(names = "--batch", description = "The queue's batch.")
  private int batch = 20;

  @Option(names = "--millis", description = "How long the single puts are measured.")
  private int millis = 1_000;

  private final MarkdownTable table =
      new MarkdownTable(
          List.of("database", "depth", "putAll", "put, 1 caller", "put, " + CALLERS, "delivered"));

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    if (millis < 1 || depths.stream().anyMatch(depth -> depth < 1 || depth > MOST_ITEMS)) {
      throw new IllegalArgumentException("--millis is positive, and a depth is 1 to " + MOST_ITEMS);
    }
    try (var folder = new TempFolder("queue")) {
      if (stores.contains(Store.H2)) {
        measure(folder, "H2", "url = \"jdbc:h2:%s/queue\"".formatted(folder.path()));
      }
      if (stores.contains(Store.POSTGRESQL)) {
        try (Postgres postgres = Postgres.create()) {
          measure(
              folder,
              "PostgreSQL",
              "url = \"%s\", user = %s".formatted(postgres.url(), postgres.user()));
        }
      }
    }
    System.out.printf("Items a second, delivered to one handler in batches of %s.%n%n", batch);
    System.out.print(table);
    return 0;
  }

  /** Each row has a queue of its own, and the first queue only warms the code. */
  private void measure(TempFolder folder, String name, String database)
      throws InterruptedException, ExecutionException {
    var conf = new StringBuilder("databases.main { %s }\n".formatted(database));
    for (int row = 0; row <= depths.size(); row++) {
      conf.append(
          "queues.q%s { database = main, capacity = %s, batch = %s }\n"
              .formatted(row, 2 * MOST_ITEMS, batch));
    }
    try (Governor governor = Governor.load(folder.write("governor.conf", conf.toString()))) {
      row(governor.queue("q0"), name, WARM_UP_ITEMS);
      for (int row = 0; row < depths.size(); row++) {
        table.add(row(governor.queue("q" + (row + 1)), name, depths.get(row)));
      }
    }
  }

  private List<String> row(DurableQueue queue, String name, int depth)
      throws InterruptedException, ExecutionException {
    var rates = new Rates(queue, Duration.ofMillis(millis));
    return List.of(
        name,
        Target.figure(depth),
        Target.figure(rates.ofFilling(depth)),
        Target.figure(rates.ofPuts(1)),
        Target.figure(rates.ofPuts(CALLERS)),
        Target.figure(rates.ofDraining()));
  }
}
