package io.governor.bench.limits;

import static io.governor.bench.report.Target.figure;
import static io.governor.bench.report.Target.percent;

import io.governor.testing.TempFolder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Option;

/** Times decisions with JMH, in a fresh JVM for each figure. */
final class Timing {
  /** The median round's decisions a second, by all threads together. */
  record Speed(double perSecond, double admittedShare) {
    /** The figure in some unit, and how many were admitted unless all were. */
    String show(double value) {
      return figure(value) + (admittedShare < 0.99 ? " (" + percent(admittedShare) + " in)" : "");
    }
  }

  @Option(names = "--subject", split = ",", paramLabel = "NAME", description = "Which to measure.")
  private List<Subject> subjects = List.of(Subject.values());

  @Option(names = "--warm", description = "Rounds that are not counted.")
  private int warmRounds = 3;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  private int rounds = 5;

  @Option(names = "--round-ms", description = "The length of a round.")
  private int roundMillis = 1000;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "OPTION",
      description = "An option for each measured JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  /** The speeds of those chosen subjects that can keep such a limit. */
  Map<Subject, Speed> measure(Terms terms, int keys, int threads, Runnable beforeEach)
      throws RunnerException {
    if (keys < 1 || threads < 1 || warmRounds < 0 || rounds < 1 || roundMillis < 1) {
      throw new IllegalArgumentException("keys, threads and rounds must be at least 1");
    }
    Map<Subject, Speed> speeds = new EnumMap<>(Subject.class);
    try (var logs = new TempFolder("sentinel")) {
      for (Subject subject : subjects) {
        if (subject.keeps(terms)) {
          beforeEach.run();
          var options = options(terms, logs).param("subject", subject.name());
          Speed speed = run(options.param("keys", "" + keys).threads(threads));
          System.err.printf(
              "%s, %d keys, %d threads: %s a second%n",
              subject, keys, threads, speed.show(speed.perSecond()));
          speeds.put(subject, speed);
        }
      }
    }
    return speeds;
  }

  private ChainedOptionsBuilder options(Terms terms, TempFolder logs) {
    var jvm = new ArrayList<>(List.of("-Dcsp.sentinel.log.dir=" + logs.path()));
    jvm.addAll(jvmOptions);
    return new OptionsBuilder()
        .include(DecisionBenchmark.class.getName())
        .param("keyed", "" + terms.keyed())
        .param("allowed", "" + terms.allowed())
        .param("redis", terms.redis())
        .jvmArgsAppend(jvm.toArray(String[]::new))
        .forks(1)
        .warmupIterations(warmRounds)
        .warmupTime(TimeValue.milliseconds(roundMillis))
        .measurementIterations(rounds)
        .measurementTime(TimeValue.milliseconds(roundMillis))
        .timeUnit(TimeUnit.SECONDS)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  private static Speed run(ChainedOptionsBuilder options) throws RunnerException {
    RunResult result = new Runner(options.build()).runSingle();
    var all = result.getPrimaryResult();
    var admitted = result.getAggregatedResult().getSecondaryResults().get("admitted");
    double share = admitted == null ? Double.NaN : admitted.getScore() / all.getScore();
    return new Speed(all.getStatistics().getPercentile(50), share);
  }
}
