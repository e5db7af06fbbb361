package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.learn.LaneLearner;
import io.governor.core.learn.Template;
import io.governor.core.time.ManualTime;
import io.governor.core.time.Processors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;

/**
 * An application with one pool, behind real bulkheads, under Poisson traffic on a virtual clock.
 */
final class Simulation {
  private static final Origin ORIGIN = new Origin("simulation", 0);

  /** What Governor knows of the pool. */
  enum Knowledge {
    /** Routes name it. */
    ROUTED,
    /** It is Governor's pool, but there are no routes. */
    LEARNED,
    /** It is the application's own, and Governor has no part in it. */
    HIDDEN
  }

  /** Requests of one kind. Its figures cover those that arrive from {@code countFrom} on. */
  final class Stream {
    final List<Long> servedNanos = new ArrayList<>();
    Supplier<String> path;
    DoubleUnaryOperator perSecondAt;
    DoubleSupplier queryMillis = () -> 0;
    DoubleSupplier outsideMillis = () -> 0;
    DoubleSupplier computeMillis = () -> 0;
    Priority priority = Priority.NORMAL;
    Waiting waiting = Waiting.AUTO;
    int clients = 5000;
    double countFrom;
    double countUntil = Double.MAX_VALUE;
    int offered;
    int refused;

    private final int id = streams.size();

    double servedShare() {
      return (double) servedNanos.size() / offered;
    }

    double servedPerSecond() {
      return servedNanos.size() / (Math.min(countUntil, endedAt) - countFrom);
    }

    double p99Millis() {
      List<Long> sorted = servedNanos.stream().sorted().toList();
      return sorted.isEmpty() ? 0 : sorted.get((int) (0.99 * (sorted.size() - 1))) / 1e6;
    }
  }

  final SplittableRandom random;
  final ManualTime time = new ManualTime();
  final WaitingRoom room = new WaitingRoom(1300);
  final Bulkhead main;
  final Bulkhead workers;

  /** A request that takes longer than this counts as not served. */
  long deadlineNanos = SECONDS.toNanos(1);

  private final long start = time.nanos();
  private final LaneLearner learner = new LaneLearner(time.nanos());
  private final SharedProcessors cores = new SharedProcessors(time);
  private final Knowledge knowledge;
  private final List<Stream> streams = new ArrayList<>();
  private final Queue<Runnable> poolQueue = new ArrayDeque<>();
  private int freeConnections;
  private double endedAt = Double.MAX_VALUE;

  Simulation(long seed, int pool, Knowledge knowledge) {
    this.knowledge = knowledge;
    random = new SplittableRandom(seed);
    freeConnections = pool;
    var processors = new Processors(SharedProcessors.COUNT, cores::usedNanos);
    main =
        new Bulkhead(
            BulkheadRule.forPool("main", ORIGIN, pool, Waiting.AUTO, Mode.ENFORCE),
            room,
            time,
            processors,
            seed);
    workers =
        new Bulkhead(BulkheadRule.workers(ORIGIN, Mode.ENFORCE), room, time, processors, seed);
  }

  Stream stream(String path, DoubleUnaryOperator perSecondAt) {
    var stream = new Stream();
    stream.path = () -> path;
    stream.perSecondAt = perSecondAt;
    streams.add(stream);
    return stream;
  }

  /** A time that varies by a tenth around its mean, as a real query's does. */
  DoubleSupplier about(double millis) {
    return () -> millis * random.nextDouble(0.9, 1.1);
  }

  double seconds() {
    return (time.nanos() - start) / 1e9;
  }

  /** Offers the traffic for so long, and then lets what is under way finish. */
  void run(double seconds) {
    endedAt = seconds;
    streams.forEach(this::arriveLater);
    time.advanceNanos((long) (seconds * 1e9) + SECONDS.toNanos(60));
  }

  private boolean isCalm() {
    return !main.isUnderPressure(time.nanos()) && !workers.isUnderPressure(time.nanos());
  }

  private void arriveLater(Stream stream) {
    double rate = stream.perSecondAt.applyAsDouble(seconds());
    long longestGap = MILLISECONDS.toNanos(10); // The rate is looked up again at least this often.
    long gap = rate == 0 ? Long.MAX_VALUE : (long) (random.nextExponential() / rate * 1e9);
    time.after(
        Math.min(gap, longestGap),
        () -> {
          if (seconds() < endedAt) {
            if (gap <= longestGap) {
              new Visit(stream).arrive();
            }
            arriveLater(stream);
          }
        });
  }

  private final class Visit {
    private final Stream stream;
    private final long arrivedAt = time.nanos();
    private final boolean counted;
    private final long queryNanos;
    private Template template;
    private Ticket ticket;

    Visit(Stream stream) {
      this.stream = stream;
      counted = seconds() >= stream.countFrom && seconds() < stream.countUntil;
      queryNanos = (long) (stream.queryMillis.getAsDouble() * 1e6);
    }

    void arrive() {
      stream.offered += counted ? 1 : 0;
      String path = stream.path.get();
      LaneRule lane = new LaneRule(path, 0, LaneRule.NO_MAX, stream.waiting, stream.priority);
      Bulkhead bulkhead = main;
      boolean routed = knowledge == Knowledge.ROUTED || !stream.waiting.equals(Waiting.AUTO);
      if (!routed || queryNanos == 0) {
        template = learner.arrive("GET", path, Simulation.this::isCalm, time.nanos());
        lane = template.lane();
        bulkhead = template.pool() == null ? workers : main;
      }
      int person = stream.id * 1_000_000 + random.nextInt(stream.clients);
      var client = new Client(new Address(person, 0), "user" + person, true);
      ticket = bulkhead.enter(lane.at(stream.priority), client, 0, true);
      var unused = ticket.decided().thenRun(() -> time.after(0, this::decided));
    }

    private void decided() {
      if (ticket.isAdmitted()) {
        cores.compute(stream.computeMillis.getAsDouble() * 1e6, this::work);
      } else {
        stream.refused += counted ? 1 : 0;
      }
    }

    private void work() {
      time.after(
          (long) (stream.outsideMillis.getAsDouble() * 1e6),
          queryNanos == 0 ? () -> finish(0) : this::borrow);
    }

    private void borrow() {
      if (template != null && knowledge != Knowledge.HIDDEN) {
        template.borrows("main");
      }
      long askedAt = time.nanos();
      poolQueue.add(() -> query(time.nanos() - askedAt));
      lend();
    }

    private void query(long waitedNanos) {
      time.after(
          queryNanos,
          () -> {
            freeConnections++;
            lend();
            finish(waitedNanos);
          });
    }

    private void lend() {
      while (freeConnections > 0 && !poolQueue.isEmpty()) {
        freeConnections--;
        poolQueue.remove().run();
      }
    }

    private void finish(long waitedNanos) {
      boolean seen = knowledge != Knowledge.HIDDEN && queryNanos > 0;
      ticket.finish(seen ? new PoolUse(queryNanos, waitedNanos, 0) : PoolUse.NONE);
      if (template != null) {
        template.finish(time.nanos() - ticket.admittedAt(), seen);
      }
      long nanos = time.nanos() - arrivedAt;
      if (counted && nanos <= deadlineNanos) {
        stream.servedNanos.add(nanos);
      }
    }
  }
}
