package io.governor.bench.simulation;

import java.util.SplittableRandom;

/** One kind of traffic. Its setters return it, so that it reads like a sentence. */
final class Source {
  /** What a client asks for. Its client knows that such a request usually takes so long. */
  record Ask(String method, String path, Work work, double usualSeconds) {
    static Ask get(String path, Work work) {
      return new Ask("GET", path, work, 0);
    }
  }

  /** Draws a request that is sent at that time. */
  @FunctionalInterface
  interface Asks {
    Ask at(double seconds, SplittableRandom random);
  }

  final String name;
  final Asks asks;
  double perSecond;
  int users;
  int clients = 50_000;
  double from;
  double until = Double.POSITIVE_INFINITY;
  double patience = 1;
  int retries;

  /** Whether no fault touches it, and it asks for under half its fair share of everything. */
  boolean modest;

  /** Whether the fault's requests look like its own, so that it takes time to tell them apart. */
  boolean sharesRouteWithFault;

  Source(String name, Asks asks) {
    this.name = name;
    this.asks = asks;
  }

  /** An open loop, with Poisson arrivals. */
  Source perSecond(double rate) {
    perSecond = rate;
    return this;
  }

  /** A closed loop: each user asks again as soon as they have an answer. */
  Source users(int count) {
    users = count;
    clients = count;
    return this;
  }

  Source clients(int count) {
    clients = count;
    return this;
  }

  Source between(double start, double end) {
    from = start;
    until = end;
    return this;
  }

  /** A client hangs up once its answer is this much later than the work itself explains. */
  Source patience(double seconds) {
    patience = seconds;
    return this;
  }

  /** A refused request is sent again at once, up to so many times. */
  Source retries(int count) {
    retries = count;
    return this;
  }
}
