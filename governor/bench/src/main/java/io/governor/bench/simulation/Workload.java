package io.governor.bench.simulation;

import java.util.ArrayList;
import java.util.List;

/** An application, its machine and its traffic. */
final class Workload {
  final long seed;
  final int pool;
  final double seconds;
  final List<Source> sources = new ArrayList<>();
  final List<Visitors.Crowd> crowds = new ArrayList<>();

  /** Whether the sources accept HTML, as browsers that keep no cookies. */
  boolean asBrowsers;

  String description = "";

  /** Lines for Governor's conf, beside the pool's size. */
  String conf = "";

  /** Whether the application keeps its pool where Governor cannot see it. */
  boolean hiddenPool;

  int cores = 2;
  int databaseCores = Integer.MAX_VALUE;
  long heapBytes = 2048L << 20;

  /** Every query that begins in this time waits for its end. */
  double stallFrom;

  double stallUntil;

  /** The time of the fault, if there is one, and how much of it is left to settle. */
  double faultFrom;

  double faultUntil;
  double settling;

  Workload(long seed, int pool, double seconds) {
    this.seed = seed;
    this.pool = pool;
    this.seconds = seconds;
    faultUntil = seconds;
  }

  Source add(String name, Source.Asks asks) {
    var source = new Source(name, asks);
    sources.add(source);
    return source;
  }

  /** The part of the machine's time for one second that the work takes, where it takes most. */
  double costOf(Work work) {
    return Math.max(
        Math.max(work.query() / pool, work.compute() / cores), work.threadSeconds() / 1000);
  }
}
