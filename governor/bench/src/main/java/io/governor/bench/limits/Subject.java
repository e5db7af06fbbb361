package io.governor.bench.limits;

import io.governor.Bulkhead;
import io.governor.Decision;
import io.governor.Governor;
import io.governor.Limit;
import io.governor.core.conf.Words;
import io.governor.testing.TempFolder;
import java.util.function.Function;
import java.util.function.Predicate;

/** Whose limiter is measured: one of Governor's algorithms, or a peer. */
public enum Subject {
  TOKEN_BUCKET,
  LEAKY_BUCKET,
  FIXED_WINDOW,
  SLIDING_LOG,
  BUCKET4J,
  BUCKET4J_BATCHING,
  SENTINEL,
  TOMCAT,
  GUAVA,
  RESILIENCE4J,
  BULKHEAD,
  RESILIENCE4J_BULKHEAD;

  private static final int PERMITS = 100;

  /** Whether it is one of the limits that have targets. */
  boolean isGovernor() {
    return compareTo(SLIDING_LOG) <= 0;
  }

  boolean keeps(Terms terms) {
    return switch (this) {
      case BUCKET4J_BATCHING -> terms.shared();
      case SENTINEL, TOMCAT -> terms.keyed() && !terms.shared();
      case GUAVA, RESILIENCE4J -> !terms.keyed() && !terms.shared();
      case BULKHEAD, RESILIENCE4J_BULKHEAD ->
          !terms.keyed() && !terms.shared() && terms.allowed() == Terms.PLENTY;
      default -> true;
    };
  }

  /** Refills are so slow that every key stays in use, and no limiter can forget one. */
  Decider start(Terms terms) {
    return switch (this) {
      case TOKEN_BUCKET -> governor(terms, "rate = \"1/h\", burst = " + terms.allowed());
      // A caller that will not wait gets through a leaky bucket only when it has drained.
      case LEAKY_BUCKET ->
          governor(
              terms, terms.allowed() == Terms.PLENTY ? "rate = 1000000000/s" : "rate = \"1/h\"");
      case FIXED_WINDOW, SLIDING_LOG -> governor(terms, "rate = " + terms.allowed() + "/h");
      case BUCKET4J -> terms.shared() ? Peers.bucket4jOnRedis(terms, false) : Peers.bucket4j(terms);
      case BUCKET4J_BATCHING -> Peers.bucket4jOnRedis(terms, true);
      case SENTINEL -> Peers.sentinel(terms);
      case TOMCAT -> Peers.tomcat(terms);
      case GUAVA -> Peers.guava(terms);
      case RESILIENCE4J -> Peers.resilience4j(terms);
      case BULKHEAD -> bulkhead();
      case RESILIENCE4J_BULKHEAD -> Peers.resilience4jBulkhead(PERMITS);
    };
  }

  @Override
  public String toString() {
    return Words.of(this);
  }

  private Decider governor(Terms terms, String numbers) {
    String conf =
        "limits.api { algorithm = %s, key = [%s], shared = %s, %s }\n"
            .formatted(this, terms.keyed() ? "address" : "", terms.shared(), numbers);
    if (terms.shared()) {
      // With the usual timeout, a stall of this machine would be timed as quick local decisions.
      conf += "cluster { redis = \"%s\", nodes = 1, timeout = 5s }".formatted(terms.redis());
    }
    return under(
        conf,
        governor -> {
          Limit limit = governor.limit("api");
          return key -> limit.tryAcquire(key).admitted();
        });
  }

  /** A permit is taken and given back. */
  private static Decider bulkhead() {
    return under(
        "bulkheads.api.max = " + PERMITS,
        governor -> {
          Bulkhead bulkhead = governor.bulkhead("api");
          return key -> {
            try (Decision turn = bulkhead.tryAcquire()) {
              return turn.admitted();
            }
          };
        });
  }

  private static Decider under(String conf, Function<Governor, Predicate<String>> caller) {
    var folder = new TempFolder("limits");
    Governor governor = Governor.load(folder.write("governor.conf", conf));
    return new Decider(
        caller.apply(governor),
        () -> {
          governor.close();
          folder.close();
        });
  }
}
