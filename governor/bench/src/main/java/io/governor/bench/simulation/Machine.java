package io.governor.bench.simulation;

import static java.util.Objects.requireNonNull;

import io.governor.core.time.ThreadVitals;
import io.governor.core.time.Vitals;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The processors, heap and database on which the application does a request's work. */
final class Machine implements Vitals {
  /** What the application keeps on the heap at all times, as a part of it. */
  private static final double BASE_HEAP = 0.15;

  /** With more than this part of the heap live, the collector leaves no time for requests. */
  private static final double USABLE_HEAP = 0.85;

  private static final long GARBAGE_BYTES = 50 << 10;

  /** How a request gets a connection: it is told how to give it back, or null if it gets none. */
  @FunctionalInterface
  interface Lender {
    void borrow(Consumer<@Nullable Runnable> then);
  }

  final VirtualClock clock = new VirtualClock();
  final Workload workload;
  boolean ranOutOfHeap;
  private final Cores cores;
  private final Cores database;
  private final Slots pool;
  private final Map<Integer, Slots> rows = new HashMap<>();

  private @Nullable Call current;
  private long liveBytes;
  private long garbageBytes;
  private double askedAt;
  private double usedWhenAsked;

  Machine(Workload workload) {
    this.workload = workload;
    cores = new Cores(clock, workload.cores);
    database = new Cores(clock, workload.databaseCores);
    pool = new Slots(clock, workload.pool);
    liveBytes = (long) (BASE_HEAP * (double) workload.heapBytes);
  }

  /** Lends from the plain pool, first come first served. */
  void borrow(Call call, Consumer<@Nullable Runnable> then) {
    call.isBorrowing = true;
    pool.take(
        () -> {
          call.isBorrowing = false;
          then.accept(pool::giveBack);
        });
  }

  /** Runs something as if on the call's thread. */
  void onThreadOf(Call call, Runnable body) {
    current = call;
    body.run();
  }

  /** Does the part of the call's work that needs a thread, and tells how it went. */
  void work(Call call, Lender lender, Consumer<Call.Result> then) {
    Work work = call.ask.work();
    if (liveBytes + work.heldBytes() > USABLE_HEAP * (double) workload.heapBytes) {
      ranOutOfHeap = true;
      then.accept(Call.Result.FAILED);
      return;
    }
    liveBytes += work.heldBytes();
    call.allocatedBytes = work.heldBytes() + GARBAGE_BYTES;
    call.computeStart = cores.progress();
    Consumer<Call.Result> end =
        result -> {
          liveBytes -= work.heldBytes();
          garbageBytes += call.allocatedBytes;
          then.accept(result);
        };
    cores.compute(work.compute(), () -> clock.sleep(work.before(), () -> query(work, lender, end)));
  }

  private void query(Work work, Lender lender, Consumer<Call.Result> end) {
    Runnable after = () -> clock.sleep(work.after(), () -> end.accept(Call.Result.SERVED));
    if (work.query() == 0) {
      after.run();
      return;
    }
    lender.borrow(
        giveBack -> {
          if (giveBack == null) {
            end.accept(Call.Result.REFUSED);
            return;
          }
          double stalled =
              clock.seconds() >= workload.stallFrom ? workload.stallUntil - clock.seconds() : 0;
          clock.sleep(stalled, () -> execute(work, both(giveBack, after)));
        });
  }

  private void execute(Work work, Runnable then) {
    if (work.row() == Work.NO_ROW) {
      database.compute(work.query(), then);
    } else {
      Slots lock = rows.computeIfAbsent(work.row(), row -> new Slots(clock, 1));
      lock.take(() -> database.compute(work.query(), both(lock::giveBack, then)));
    }
  }

  private static Runnable both(Runnable first, Runnable second) {
    return () -> {
      first.run();
      second.run();
    };
  }

  @Override
  public int processors() {
    return workload.cores;
  }

  @Override
  public long processNanos() {
    return (long) (cores.usedSeconds() * 1e9);
  }

  @Override
  public double machineLoad() {
    double load = (cores.usedSeconds() - usedWhenAsked) / (clock.seconds() - askedAt);
    usedWhenAsked = cores.usedSeconds();
    askedAt = clock.seconds();
    return load / workload.cores;
  }

  @Override
  public long maxHeapBytes() {
    return workload.heapBytes;
  }

  /** The collector runs once garbage takes half of what is not live. */
  @Override
  public long usedHeapBytes() {
    if (2 * garbageBytes > workload.heapBytes - liveBytes) {
      garbageBytes = 0;
    }
    return liveBytes + garbageBytes;
  }

  @Override
  public ThreadVitals currentThread() {
    return new CallThread(requireNonNull(current), cores);
  }

  /** Each request counts as a thread of its own. */
  private record CallThread(Call call, Cores cores) implements ThreadVitals {
    @Override
    public boolean isVirtual() {
      return false;
    }

    @Override
    public long processorNanos() {
      return Double.isNaN(call.computeStart)
          ? 0
          : (long)
              (1e9 * Math.min(call.ask.work().compute(), cores.progress() - call.computeStart));
    }

    @Override
    public long allocatedBytes() {
      return call.allocatedBytes;
    }

    @Override
    public int blocker() {
      return call.isBorrowing ? 1 : 0;
    }

    @Override
    public boolean isBorrowing() {
      return call.isBorrowing;
    }
  }
}
