package io.governor.bench.limits;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.limits.Timing.Speed;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The time of one decision in memory. */
@Command(
    name = "decisions",
    description = {
      "Times one decision through the Java API, on keys in random order, beside Bucket4j (in"
          + " Caffeine), Sentinel, Tomcat's FastRateLimiter, Guava and Resilience4j. A figure is"
          + " the elapsed time over the decisions of all threads. Exits with 1 if a target is"
          + " missed.",
      "A leaky bucket admits at once only when it has drained, so its table stays small."
          + " Ten million keys need a heap of 6 GB: -J=-Xmx6g."
    })
public final class DecisionsCommand implements Callable<Integer> {
  private static final int MANY_KEYS = 100_000;

  @Option(names = "--keys", split = ",", description = "How many keys; 1 is a limit with no key.")
  private List<Integer> keyCounts = List.of(1, 1000, MANY_KEYS);

  @Option(names = "--threads", split = ",", description = "How many callers at once.")
  private List<Integer> threadCounts = List.of(1, 2);

  @Option(names = "--refused", description = "Time keys that are over their limit; no targets.")
  private boolean refused;

  @Mixin private Timing timing = new Timing();

  @Override
  public Integer call() throws RunnerException {
    var table = new MarkdownTable(List.of("keys", "threads", "limiter", "ns"));
    var verdicts = new Verdicts("keys", "threads", "algorithm");
    for (int keys : keyCounts) {
      for (int threads : threadCounts) {
        var terms = new Terms(keys > 1, refused ? 1 : Terms.PLENTY, "");
        Map<Subject, Speed> speeds = timing.measure(terms, keys, threads, () -> {});
        speeds.forEach(
            (subject, speed) -> {
              table.add(
                  List.of(figure(keys), "" + threads, "" + subject, speed.show(nanos(speed))));
              if (subject.isGovernor() && !refused) {
                verdicts.add(targets(keys, speed, speeds), figure(keys), threads, subject);
              }
            });
      }
    }
    System.out.printf("%s%n%s", table, verdicts);
    return verdicts.exitCode();
  }

  private static List<Target> targets(int keys, Speed ours, Map<Subject, Speed> speeds) {
    Map<Subject, Integer> timesAsFast =
        keys >= MANY_KEYS
            ? Map.of(Subject.BUCKET4J, 3, Subject.SENTINEL, 1, Subject.TOMCAT, 1)
            : Map.of(Subject.GUAVA, 1);
    return speeds.entrySet().stream()
        .filter(peer -> timesAsFast.containsKey(peer.getKey()))
        .map(
            peer -> {
              int times = timesAsFast.getOrDefault(peer.getKey(), 1);
              String name = "ns (%dx the rate of %s)".formatted(times, peer.getKey());
              return Target.atMost(name, nanos(ours), nanos(peer.getValue()) / times);
            })
        .toList();
  }

  private static double nanos(Speed speed) {
    return 1e9 / speed.perSecond();
  }
}
