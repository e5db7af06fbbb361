package io.governor.bench.limits;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The heap that a limiter keeps for each key. */
@Command(
    name = "memory",
    description =
        "Weighs the heap that a whole limiter holds for each key, after one request from each."
            + " Exits with 1 if a target is missed.")
public final class MemoryCommand implements Callable<Integer> {
  private static final int MOST_BYTES = 48;
  private static final Terms ONE_EACH = new Terms(true, 1, "");

  @Option(names = "--keys", description = "How many keys.")
  private int keys = 300_000;

  @Override
  public Integer call() {
    if (keys < 1) {
      throw new IllegalArgumentException("--keys must be at least 1");
    }
    var table = new MarkdownTable(List.of("limiter", "bytes a key"));
    var verdicts = new Verdicts("algorithm");
    for (Subject subject : Subject.values()) {
      // Sentinel is left out: it forgets keys, and what it holds is static.
      if (subject.keeps(ONE_EACH) && subject != Subject.SENTINEL) {
        double bytes = bytesPerKey(subject);
        table.add(List.of("" + subject, figure(bytes)));
        if (subject.isGovernor() && subject != Subject.SLIDING_LOG) {
          verdicts.add(List.of(Target.atMost("bytes a key", bytes, MOST_BYTES)), subject);
        }
      }
    }
    System.out.printf("At %s keys.%n%n%s%n%s", figure(keys), table, verdicts);
    return verdicts.exitCode();
  }

  /** Not a number unless the limiter admitted every key once, and still knows them all. */
  private double bytesPerKey(Subject subject) {
    // What loading the classes takes is not the limiter's.
    subject.start(ONE_EACH).close();
    long before = liveBytes();
    try (Decider decider = subject.start(ONE_EACH)) {
      long first = admitted(decider);
      long bytes = liveBytes() - before;
      return first == keys && admitted(decider) == 0 ? (double) bytes / keys : Double.NaN;
    }
  }

  private long admitted(Decider decider) {
    return IntStream.range(0, keys)
        .mapToObj(DecisionBenchmark::address)
        .filter(decider.admits())
        .count();
  }

  private static long liveBytes() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
