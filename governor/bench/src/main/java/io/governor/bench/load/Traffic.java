package io.governor.bench.load;

import java.time.Duration;
import java.util.function.IntFunction;

/**
 * One stream of requests, with Poisson arrivals. Each comes from one of its clients, picked at
 * random: client 7 of the stream {@code people} sends {@code X-User: people7} and an {@code
 * X-Forwarded-For} of its own.
 *
 * @param target the path and query that a client asks for, by the client's number, in ASCII
 * @param start when the first request may be sent, from the start of the run
 * @param stop when the last may be sent
 * @param patience how long a client waits for its answer before it hangs up
 */
public record Traffic(
    String name,
    String method,
    IntFunction<String> target,
    double perSecond,
    int clients,
    Duration start,
    Duration stop,
    Duration patience) {
  private static final int MAX_PER_SECOND = 1_000_000;

  public Traffic {
    if (!(perSecond > 0 && perSecond <= MAX_PER_SECOND)) {
      throw new IllegalArgumentException(
          name + ": the rate must be above 0 and at most " + MAX_PER_SECOND);
    }
    if (clients < 1) {
      throw new IllegalArgumentException(name + ": there must be at least one client");
    }
  }

  /** GETs from 5,000 clients who wait for a second, from the start of the run. */
  public static Traffic of(String name, String path, double perSecond, Duration length) {
    return new Traffic(
        name,
        "GET",
        client -> path,
        perSecond,
        5_000,
        Duration.ZERO,
        length,
        Duration.ofSeconds(1));
  }

  public Traffic withMethod(String other) {
    return new Traffic(name, other, target, perSecond, clients, start, stop, patience);
  }

  public Traffic withTarget(IntFunction<String> other) {
    return new Traffic(name, method, other, perSecond, clients, start, stop, patience);
  }

  public Traffic withRate(double other) {
    return new Traffic(name, method, target, other, clients, start, stop, patience);
  }

  public Traffic withClients(int count) {
    return new Traffic(name, method, target, perSecond, count, start, stop, patience);
  }

  public Traffic startingAt(Duration other) {
    return new Traffic(name, method, target, perSecond, clients, other, stop, patience);
  }

  public Traffic withPatience(Duration other) {
    return new Traffic(name, method, target, perSecond, clients, start, stop, other);
  }
}
