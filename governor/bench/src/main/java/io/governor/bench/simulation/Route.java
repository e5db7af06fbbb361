package io.governor.bench.simulation;

import java.util.SplittableRandom;

/**
 * One route of a generated application.
 *
 * @param work that of a request of mean length
 * @param hasIds whether its paths end in a random id
 */
record Route(
    String method, String prefix, boolean hasIds, Work work, Spread spread, double perSecond) {
  /** No request takes longer than this, unless a fault makes it. */
  static final double LONGEST_SECONDS = 10;

  /** How the lengths of a route's requests vary. Each has a mean of 1. */
  enum Spread {
    CONSTANT,
    LOG_NORMAL,
    TWO_PEAKED,
    RARELY_HEAVY;

    double draw(SplittableRandom random) {
      return switch (this) {
        case CONSTANT -> random.nextDouble(0.98, 1.02);
        case LOG_NORMAL -> Math.exp(random.nextGaussian() - 0.5);
        case TWO_PEAKED -> random.nextDouble() < 0.2 ? 4 : 0.25;
        case RARELY_HEAVY -> random.nextDouble() < 0.005 ? 50 : 0.754;
      };
    }
  }

  Source.Ask ask(SplittableRandom random) {
    return ask(work, random);
  }

  Source.Ask ask(Work mean, SplittableRandom random) {
    String path = hasIds ? prefix + "/" + random.nextInt(100, 100_000) : prefix;
    return new Source.Ask(
        method,
        path,
        mean.times(Math.min(spread.draw(random), LONGEST_SECONDS / work.threadSeconds())),
        mean.threadSeconds());
  }

  Route at(double rate) {
    return new Route(method, prefix, hasIds, work, spread, rate);
  }
}
