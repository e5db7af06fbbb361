package io.governor.bench.limits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One decision. {@link Timing} sets the parameters.
 *
 * <p>The keys are in random order, but lie in memory in that order. So the next one is at hand, as
 * a request's is, and the time to fetch it is not taken for the limiter's.
 */
@State(Scope.Benchmark)
public class DecisionBenchmark {
  @Param("TOKEN_BUCKET")
  public Subject subject = Subject.TOKEN_BUCKET;

  @Param("1")
  public int keys;

  @Param("true")
  public boolean keyed;

  @Param("1")
  public int allowed;

  @Param("")
  public String redis = "";

  private String[] addresses = {};
  private Decider decider = new Decider(key -> false);

  /** A thread's place among the keys, and how many of its calls were admitted. */
  @State(Scope.Thread)
  @AuxCounters
  public static class Caller {
    public long admitted;
    private int next = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
  }

  /** A different IPv4 address for each number. */
  static String address(int number) {
    int bits = number * 0x9E3779B1;
    return (bits >>> 24) + "." + (bits >> 16 & 255) + "." + (bits >> 8 & 255) + "." + (bits & 255);
  }

  @Setup
  public void start() {
    addresses = IntStream.range(0, keys).mapToObj(i -> address(i)).toArray(String[]::new);
    decider = subject.start(new Terms(keyed, allowed, redis));
    if (redis.isEmpty()) {
      // In another order, or a limiter's objects would lie in the order of their use as well.
      var shuffled = new ArrayList<>(List.of(addresses));
      Collections.shuffle(shuffled, new Random(1));
      for (String address : shuffled) {
        boolean unused = decider.admits().test(address);
      }
    }
  }

  @Benchmark
  public void decide(Caller caller) {
    int at = caller.next < keys ? caller.next : caller.next % keys;
    caller.next = at + 1 == keys ? 0 : at + 1;
    caller.admitted += decider.admits().test(addresses[at]) ? 1 : 0;
  }

  @TearDown
  public void stop() {
    decider.close();
  }
}
