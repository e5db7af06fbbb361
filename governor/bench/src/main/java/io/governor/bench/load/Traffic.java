package io.governor.bench.load;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One stream of requests, with Poisson arrivals. Each comes from one of its clients, picked at
 * random: client 7 of the stream {@code people} sends {@code X-User: people7} and an {@code
 * X-Forwarded-For} of its own.
 *
 * @param start when the first request may be sent, from the start of the run
 * @param stop when the last may be sent
 * @param habits what a client does once it has sent a request
 * @param content what a client sends beside its name and address, unless it is on a visit
 */
public record Traffic(
    String name,
    String method,
    Paths target,
    double perSecond,
    int clients,
    Duration start,
    Duration stop,
    Habits habits,
    Content content) {
  private static final int MAX_PER_SECOND = 1_000_000;
  private static final int USERS_JOINING_PER_SECOND = 2_000;

  /** Chooses the path and query that a client asks for, in ASCII. */
  @FunctionalInterface
  public interface Paths {
    String next(int client, RandomGenerator random);
  }

  /**
   * How a stream's clients behave.
   *
   * @param patience how long a client waits for its answer before it hangs up
   * @param retries how often it sends a request again, at once, that was not served
   * @param closedLoop whether each client arrives only once, and then asks again as soon as it has
   *     an answer or has hung up
   * @param visits how each goes on, if every arrival is a new browser's visit
   */
  public record Habits(
      Duration patience, int retries, boolean closedLoop, Visit.@Nullable Manner visits) {}

  /**
   * What each client sends, by its number, in ASCII.
   *
   * @param headers whole lines, each with its line end
   */
  public record Content(IntFunction<String> headers, IntFunction<String> body) {}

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
        (client, random) -> path,
        perSecond,
        5_000,
        Duration.ZERO,
        length,
        new Habits(Duration.ofSeconds(1), 0, false, null),
        new Content(client -> "", client -> ""));
  }

  public Traffic withHeaders(IntFunction<String> lines) {
    return with(new Content(lines, content.body()));
  }

  /** Each client posts the URL-encoded form that its number gives. */
  public Traffic withForm(IntFunction<String> form) {
    return withMethod("POST")
        .with(new Content(client -> "Content-Type: application/x-www-form-urlencoded\r\n", form));
  }

  public Traffic withMethod(String other) {
    return new Traffic(name, other, target, perSecond, clients, start, stop, habits, content);
  }

  /** Each client asks for the path and query that its number gives. */
  public Traffic withTarget(IntFunction<String> other) {
    return with((client, random) -> other.apply(client));
  }

  /** The path and query are drawn anew for each request, in the same order in every run. */
  public Traffic withRandomTarget(Function<RandomGenerator, String> other) {
    return with((client, random) -> other.apply(random));
  }

  public Traffic withRate(double other) {
    return new Traffic(name, method, target, other, clients, start, stop, habits, content);
  }

  public Traffic withClients(int count) {
    return new Traffic(name, method, target, perSecond, count, start, stop, habits, content);
  }

  public Traffic startingAt(Duration other) {
    return new Traffic(name, method, target, perSecond, clients, other, stop, habits, content);
  }

  public Traffic stoppingAt(Duration other) {
    return new Traffic(name, method, target, perSecond, clients, start, other, habits, content);
  }

  public Traffic withPatience(Duration other) {
    return with(new Habits(other, habits.retries(), habits.closedLoop(), habits.visits()));
  }

  public Traffic withRetries(int count) {
    return with(new Habits(habits.patience(), count, habits.closedLoop(), habits.visits()));
  }

  /** This many users join within moments, and each keeps one request under way. */
  public Traffic inClosedLoop(int users) {
    return with(new Habits(habits.patience(), habits.retries(), true, null))
        .withClients(users)
        .withRate(USERS_JOINING_PER_SECOND);
  }

  /** Each arrival is a visit from a new address. A target then goes by its step, not its client. */
  public Traffic asVisits(Visit.Manner manner) {
    return with(new Habits(habits.patience(), 0, false, manner));
  }

  private Traffic with(Paths other) {
    return new Traffic(name, method, other, perSecond, clients, start, stop, habits, content);
  }

  private Traffic with(Habits other) {
    return new Traffic(name, method, target, perSecond, clients, start, stop, other, content);
  }

  private Traffic with(Content other) {
    return new Traffic(name, method, target, perSecond, clients, start, stop, habits, other);
  }
}
