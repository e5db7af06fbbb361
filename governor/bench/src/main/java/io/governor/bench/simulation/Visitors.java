package io.governor.bench.simulation;

import io.governor.bench.load.Visit;
import io.governor.bench.load.VisitFigures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** One kind of visitors: browsers that each come from an address of their own. */
final class Visitors {
  /** Draws the request of a visit's step that is sent at that time. */
  @FunctionalInterface
  interface Steps {
    Source.Ask at(int step, double seconds, SplittableRandom random);
  }

  /** Visitors who come at this rate in this time, each with a manner drawn for it. */
  record Crowd(
      Steps steps,
      Function<SplittableRandom, Visit.Manner> manners,
      double perSecond,
      double from,
      double until,
      double patience) {}

  /** A visitor was told at that time to expect its turn after so long, and it came after that. */
  record Estimate(double at, double told, double took) {}

  /** The estimates of one visitor in so many are kept. */
  private static final int ESTIMATES_OF_ONE_IN = 64;

  final List<Estimate> estimates = new ArrayList<>();

  private final Crowd crowd;
  private final int number;
  private final Machine machine;
  private final VirtualClock clock;
  private final Consumer<Call> server;
  private final SplittableRandom random;
  private final List<Visit> visits = new ArrayList<>();

  /** For each second of the run, the cost of the requests that were served in it. */
  private double[] work = new double[0];

  Visitors(Crowd crowd, Machine machine, Consumer<Call> server, SplittableRandom random) {
    this.crowd = crowd;
    this.machine = machine;
    this.server = server;
    this.random = random;
    number = machine.workload.crowds.indexOf(crowd);
    clock = machine.clock;
    clock.after((long) (crowd.from * 1e9), this::awaitArrival);
  }

  /** Of the visits that began at this time or later. */
  VisitFigures figuresFrom(double seconds) {
    return VisitFigures.of(visits.stream().filter(visit -> visit.began() >= seconds).toList());
  }

  /** The part of the machine that served these visitors in that time, in whole seconds. */
  double useBetween(double from, double until) {
    double[] all = Arrays.copyOf(work, Math.max(work.length, (int) until));
    return Arrays.stream(all, (int) from, (int) until).average().orElse(0);
  }

  private void awaitArrival() {
    clock.sleep(
        random.nextExponential() / crowd.perSecond,
        () -> {
          if (clock.seconds() < crowd.until) {
            var visit = new Visit(crowd.manners.apply(random), clock.seconds());
            visits.add(visit);
            send(visit, visits.size(), new ArrayList<>(0));
            awaitArrival();
          }
        });
  }

  private void send(Visit visit, int client, List<Estimate> told) {
    new Attempt(visit, client, told).send();
  }

  /** One request, which ends when it is answered or its browser hangs up. */
  private final class Attempt {
    private final Visit visit;
    private final int client;
    private final List<Estimate> told;
    private final Call call;
    private boolean over;

    Attempt(Visit visit, int client, List<Estimate> told) {
      this.visit = visit;
      this.client = client;
      this.told = told;
      Source.Ask ask = crowd.steps.at(visit.step(), clock.seconds(), random);
      String address =
          (20 + number) + "." + (client >> 16) + "." + ((client >> 8) & 255) + "." + (client & 255);
      double deadline = clock.seconds() + crowd.patience + ask.work().seconds();
      call = new Call(ask, address, deadline, result -> end(result == Call.Result.SERVED));
      call.fromBrowser = true;
      call.cookie = visit.cookie();
    }

    void send() {
      server.accept(call);
      if (!over) {
        clock.sleep(call.deadline - clock.seconds(), () -> end(false));
      }
    }

    private void end(boolean served) {
      if (over) {
        return;
      }
      over = true;
      double now = clock.seconds();
      if (call.setCookie != null && now < call.deadline) {
        visit.keep(call.setCookie);
      }
      if (served) {
        work = (int) now < work.length ? work : Arrays.copyOf(work, 2 * (int) now + 1);
        work[(int) now] += machine.workload.costOf(call.ask.work());
        told.forEach(one -> estimates.add(new Estimate(one.at, one.told, now - one.at)));
        told.clear();
      } else if (client % ESTIMATES_OF_ONE_IN == 0 && visit.step() == 0) {
        call.expectedWait().ifPresent(seconds -> told.add(new Estimate(now, seconds, 0)));
      }
      double pause = visit.pauseAfter(served, call.retryAfter, now, random);
      if (!Double.isNaN(pause)) {
        clock.after((long) (pause * 1e9), () -> Visitors.this.send(visit, client, told));
      }
    }
  }
}
