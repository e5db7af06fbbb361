package io.governor.bench.limits;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.limits.Timing.Speed;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.testing.Redis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import redis.clients.jedis.Jedis;

/** Decisions a second in Redis. */
@Command(
    name = "shared",
    description =
        "Counts decisions a second through the Java API on a Redis of its own, beside Bucket4j"
            + " with and without batching. On one key, it also checks that two nodes together"
            + " admit exactly what the limit allows. Exits with 1 if a target is missed.")
public final class SharedCommand implements Callable<Integer> {
  private static final int EXACTLY = 10_000;

  @Option(names = "--keys", split = ",", description = "How many keys the calls are spread over.")
  private List<Integer> keyCounts = List.of(1, 100_000);

  @Option(names = "--threads", description = "How many callers at once.")
  private int threads = 32;

  @Mixin private Timing timing = new Timing();

  @Override
  public Integer call() throws Exception {
    var table = new MarkdownTable(List.of("keys", "limiter", "a second"));
    var verdicts = new Verdicts("keys", "algorithm");
    try (Redis server = Redis.create();
        var redis = new Jedis("127.0.0.1", server.port())) {
      for (int keys : keyCounts) {
        var terms = new Terms(true, Terms.PLENTY, server.url());
        Map<Subject, Speed> speeds = timing.measure(terms, keys, threads, redis::flushAll);
        Subject peer = keys == 1 ? Subject.BUCKET4J_BATCHING : Subject.BUCKET4J;
        Speed theirs = speeds.get(peer);
        for (var measured : speeds.entrySet()) {
          Subject subject = measured.getKey();
          double perSecond = measured.getValue().perSecond();
          table.add(List.of(figure(keys), "" + subject, measured.getValue().show(perSecond)));
          var targets = new ArrayList<Target>();
          if (subject.isGovernor() && theirs != null) {
            targets.add(
                Target.atLeast("a second (2x " + peer + ")", perSecond, 2 * theirs.perSecond()));
          }
          if (subject.isGovernor() && keys == 1) {
            redis.flushAll();
            targets.add(exactness(subject, server));
          }
          verdicts.add(targets, figure(keys), subject);
        }
      }
    }
    System.out.printf("With %d threads.%n%n%s%n%s", threads, table, verdicts);
    return verdicts.exitCode();
  }

  private Target exactness(Subject subject, Redis server)
      throws InterruptedException, ExecutionException {
    var terms = new Terms(true, EXACTLY, server.url());
    ExecutorService callers = Executors.newFixedThreadPool(threads);
    try (Decider one = subject.start(terms);
        Decider two = subject.start(terms)) {
      List<Callable<Boolean>> twiceTooMany =
          Stream.generate(() -> List.of(one, two))
              .limit(EXACTLY)
              .flatMap(List::stream)
              .<Callable<Boolean>>map(node -> () -> node.admits().test("192.0.2.1"))
              .toList();
      int admitted = 0;
      for (Future<Boolean> answer : callers.invokeAll(twiceTooMany)) {
        admitted += answer.get() ? 1 : 0;
      }
      int allowed = subject == Subject.LEAKY_BUCKET ? 1 : EXACTLY;
      return new Target("admitted", figure(admitted), figure(allowed), admitted == allowed);
    } finally {
      callers.shutdown();
    }
  }
}
