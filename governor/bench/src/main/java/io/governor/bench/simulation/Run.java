package io.governor.bench.simulation;

import io.governor.core.time.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One workload on one server, and what became of each request. */
final class Run {
  /** The time from an answer to its client's next request. */
  private static final double ROUND_TRIP_SECONDS = 0.001;

  /** The most refusals that a server and its clients can exchange in a second. */
  private static final int REFUSALS_PER_SECOND = 5000;

  /**
   * One request with its retries.
   *
   * @param seconds until its answer; infinite if it was refused, failed or came too late
   */
  record Outcome(Source source, double sentAt, double seconds, Work work) {
    boolean isServed() {
      return Double.isFinite(seconds);
    }
  }

  /** One for each of the workload's crowds. */
  final List<Visitors> crowds;

  private final Workload workload;
  private final VirtualClock clock;
  private final Consumer<Call> server;
  private final List<Outcome> outcomes = new ArrayList<>();

  /** Every server gets the same open-loop requests at the same times. */
  Run(Machine machine, Consumer<Call> server) {
    workload = machine.workload;
    clock = machine.clock;
    this.server = server;
    var seeds = new SplittableRandom(workload.seed);
    for (Source source : workload.sources) {
      SplittableRandom random = seeds.split();
      for (int user = 0; user < source.users; user++) {
        int client = user;
        clock.after(
            (long) (source.from * 1e9) + user * 10_000L, () -> send(source, client, random));
      }
      if (source.perSecond > 0) {
        clock.after((long) (source.from * 1e9), () -> awaitArrival(source, random));
      }
    }
    crowds =
        workload.crowds.stream()
            .map(crowd -> new Visitors(crowd, machine, server, seeds.split()))
            .toList();
    clock.run();
  }

  static Run of(Workload workload, Function<Machine, Consumer<Call>> server) {
    var machine = new Machine(workload);
    return new Run(machine, server.apply(machine));
  }

  Stream<Outcome> outcomes() {
    return outcomes.stream();
  }

  /** Those that were sent in this time. */
  Stream<Outcome> between(double from, double until) {
    return outcomes().filter(outcome -> outcome.sentAt >= from && outcome.sentAt < until);
  }

  /** The worth of the requests that were served, from when the fault has settled until it ends. */
  double goodput(ToDoubleFunction<Work> worth) {
    return outcomes()
        .filter(
            outcome -> outcome.sentAt + outcome.seconds >= workload.faultFrom + workload.settling)
        .filter(outcome -> outcome.sentAt + outcome.seconds < workload.faultUntil)
        .mapToDouble(outcome -> worth.applyAsDouble(outcome.work))
        .sum();
  }

  static double servedShare(Stream<Outcome> some) {
    return some.mapToInt(outcome -> outcome.isServed() ? 1 : 0).average().orElse(1);
  }

  private void awaitArrival(Source source, SplittableRandom random) {
    clock.sleep(
        random.nextExponential() / source.perSecond,
        () -> {
          if (send(source, random.nextInt(source.clients), random)) {
            awaitArrival(source, random);
          }
        });
  }

  private boolean send(Source source, int client, SplittableRandom random) {
    double now = clock.seconds();
    if (now >= Math.min(source.until, workload.seconds)) {
      return false;
    }
    new Attempts(source, client, source.asks.at(now, random), random).send(source.retries);
    return true;
  }

  /** One request's attempts, which share its deadline. */
  private final class Attempts {
    private final Source source;
    private final int client;
    private final Source.Ask ask;
    private final SplittableRandom random;
    private final double sentAt = clock.seconds();
    private final double deadline;
    private final Scheduler.Alarm hangUp;
    private boolean over;

    Attempts(Source source, int client, Source.Ask ask, SplittableRandom random) {
      this.source = source;
      this.client = client;
      this.ask = ask;
      this.random = random;
      double allowed = source.patience + ask.usualSeconds() + ask.work().seconds();
      deadline = sentAt + allowed;
      hangUp = clock.after((long) (allowed * 1e9), () -> end(false));
    }

    void send(int retries) {
      String address =
          "10." + workload.sources.indexOf(source) + "." + (client >> 8) + "." + (client & 255);
      server.accept(new Call(ask, address, deadline, result -> answered(result, retries)));
    }

    private void answered(Call.Result result, int retries) {
      if (!over && result == Call.Result.REFUSED && retries > 0) {
        clock.sleep(ROUND_TRIP_SECONDS, () -> send(retries - 1));
      } else {
        end(result == Call.Result.SERVED);
      }
    }

    private void end(boolean served) {
      if (over) {
        return;
      }
      over = true;
      hangUp.cancel();
      double seconds = served ? clock.seconds() - sentAt : Double.POSITIVE_INFINITY;
      outcomes.add(new Outcome(source, sentAt, seconds, ask.work()));
      if (source.users > 0) {
        double pause = served ? 0 : (double) source.users / REFUSALS_PER_SECOND;
        clock.sleep(ROUND_TRIP_SECONDS + pause, () -> Run.this.send(source, client, random));
      }
    }
  }
}
