package io.governor.bench.limits;

import java.util.function.Predicate;

/** A limiter under test, called as its own documentation shows. */
record Decider(Predicate<String> admits, Runnable stop) implements AutoCloseable {
  Decider(Predicate<String> admits) {
    this(admits, () -> {});
  }

  @Override
  public void close() {
    stop.run();
  }
}
