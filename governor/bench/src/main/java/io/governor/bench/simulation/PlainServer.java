package io.governor.bench.simulation;

import io.governor.core.bulkhead.ThreadLimit;
import java.util.function.Consumer;

/** Stock Tomcat; or, with a limit, a server that refuses whatever finds all its threads taken. */
final class PlainServer implements Consumer<Call> {
  /** Tomcat's {@code maxConnections} and {@code acceptCount}. */
  private static final int STOCK_CONNECTIONS = 8192 + 100;

  private final Machine machine;
  private final Slots threads;
  private int room;

  private PlainServer(Machine machine, int threads, int room) {
    this.machine = machine;
    this.threads = new Slots(machine.clock, threads);
    this.room = room;
  }

  static PlainServer stock(Machine machine) {
    return new PlainServer(machine, ThreadLimit.STOCK, STOCK_CONNECTIONS);
  }

  static PlainServer limitedTo(int requests, Machine machine) {
    return new PlainServer(machine, requests, requests);
  }

  @Override
  public void accept(Call call) {
    if (room == 0) {
      call.answer.accept(Call.Result.REFUSED);
      return;
    }
    room--;
    threads.take(
        () -> machine.work(call, then -> machine.borrow(call, then), result -> end(call, result)));
  }

  private void end(Call call, Call.Result result) {
    room++;
    threads.giveBack();
    machine.clock.sleep(call.ask.work().async(), () -> call.answer.accept(result));
  }
}
