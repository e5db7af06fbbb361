package io.governor.bench.simulation;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Enforcement;
import io.governor.core.bulkhead.CapacityStatus;
import io.governor.core.bulkhead.PoolTurns;
import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.bulkhead.Turn;
import io.governor.core.conf.ConfFile;
import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Step;
import io.governor.core.pool.BasicDataSource;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.Pool;
import io.governor.core.visitor.RoomStatus;
import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import io.governor.runtime.NodeState;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Drives Governor's real admission, as the launcher's adapter and pool do. */
final class GovernedServer implements Consumer<Call> {
  /** A parked request takes this long to be on a thread again. */
  private static final double RESUME_SECONDS = 0.0001;

  private static final int MOST_THREADS = 1000;
  private static final String POOL = "main";

  private final Machine machine;
  final Enforcement enforcement;
  private final @Nullable PoolTurns turns;

  GovernedServer(Machine machine) {
    this.machine = machine;
    Workload workload = machine.workload;
    Map<String, Integer> sizes = workload.hiddenPool ? Map.of() : Map.of(POOL, workload.pool);
    Conf conf = Conf.read(ConfFile.parse(workload.conf), sizes, false);
    int fitting = ThreadLimit.fitting(workload.heapBytes);
    var threads = ThreadLimit.of(Math.min(MOST_THREADS, fitting), workload.heapBytes);
    enforcement =
        new NodeState(conf.cluster(), () -> null, machine.clock, machine, workload.seed)
            .adopt(
                conf,
                new Host.Fit(threads, fitting, 0, List.of(), () -> {}),
                Map.of(POOL, ConnectionSource.of(noDatabase(), () -> workload.pool)));
    Pool pool = enforcement.pools().get(POOL);
    turns = pool == null ? null : enforcement.bulkheads().turnsAt(pool.rule().bulkhead());
  }

  CapacityStatus status() {
    return enforcement.bulkheads().status();
  }

  RoomStatus room() {
    return enforcement.reception().status();
  }

  boolean holdsNothing() {
    return enforcement.waitSlots().taken() == 0
        && status().resources().stream().allMatch(r -> r.load() == 0 && r.waiting() == 0)
        && status().bulkheads().stream().allMatch(b -> b.running() == 0 && b.waiting() == 0);
  }

  @Override
  public void accept(Call call) {
    var request = PlainRequest.of(call.ask.method(), call.ask.path()).from(call.address);
    if (call.fromBrowser || machine.workload.asBrowsers) {
      request = request.with("Accept", "text/html");
    }
    if (call.cookie != null) {
      request = request.with("Cookie", call.cookie);
    }
    advance(call, new Admission(enforcement, request, 0));
  }

  private void advance(Call call, Admission admission) {
    Step step = admission.advance();
    if (step instanceof Step.Wait wait) {
      var unused =
          wait.until()
              .thenRun(() -> machine.clock.sleep(RESUME_SECONDS, () -> resume(call, admission)));
    } else if (step instanceof Step.Answer answer) {
      answer.reply().headers().forEach(header -> read(header, call));
      call.body = answer.reply().body();
      admission.close();
      call.answer.accept(Call.Result.REFUSED);
    } else {
      Header cookie = admission.visitorCookie();
      call.setCookie = cookie == null ? null : cookie.value();
      machine.onThreadOf(call, admission::enterThread);
      machine.work(
          call, then -> borrow(call, admission, then), result -> end(call, admission, result));
    }
  }

  private static void read(Header header, Call call) {
    if (header.name().equals("Set-Cookie")) {
      call.setCookie = header.value();
    } else if (header.name().equals("Retry-After")) {
      call.retryAfter = Long.parseLong(header.value());
    }
  }

  /** That a client has left shows only when its request is woken. */
  private void resume(Call call, Admission admission) {
    if (machine.clock.seconds() > call.deadline) {
      admission.close();
    } else {
      advance(call, admission);
    }
  }

  private void borrow(Call call, Admission admission, Consumer<@Nullable Runnable> then) {
    if (turns == null) {
      machine.borrow(call, then);
      return;
    }
    Borrower borrower = admission.borrower();
    Turn turn = turns.ask(borrower == null ? null : borrower.ticket(), false);
    var unused =
        turn.decided()
            .thenRun(
                () ->
                    machine.clock.after(
                        0, () -> then.accept(turn.isGranted() ? turn::close : null)));
  }

  private void end(Call call, Admission admission, Call.Result result) {
    double async = result == Call.Result.SERVED ? call.ask.work().async() : 0;
    admission.leaveThread(async > 0);
    machine.clock.sleep(
        async,
        () -> {
          admission.close();
          call.answer.accept(result);
        });
  }

  private static DataSource noDatabase() {
    return new BasicDataSource() {
      @Override
      public Connection getConnection() {
        throw new UnsupportedOperationException("the simulation takes turns, and no connections");
      }
    };
  }
}
