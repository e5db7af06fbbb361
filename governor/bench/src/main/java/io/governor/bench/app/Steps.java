package io.governor.bench.app;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.ref.Reference;
import java.sql.SQLException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Does what a request's query string lists, in order, so that one path can be quick now and slow
 * later. {@code ?query=2&sleep=40} runs a query of 2 ms, and then waits for 40 ms. Thread-safe.
 */
public final class Steps {
  private static final int CHUNK_BYTES = 64 * 1024;

  private final Queries queries;
  private final AtomicInteger running = new AtomicInteger();
  private final ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1);

  Steps(Queries queries) {
    this.queries = queries;
  }

  void run(HttpServletRequest request) throws SQLException, InterruptedException {
    running.incrementAndGet();
    byte[][] held = {};
    try {
      for (String step : request.getQueryString().split("&", -1)) {
        String[] nameAndAmount = step.split("=", 2);
        int amount = Integer.parseInt(nameAndAmount[1]);
        switch (nameAndAmount[0]) {
          case "query" -> queries.readSlowly(amount);
          case "lock" -> queries.lock(itemOf(request), amount);
          case "browse" -> queries.browse(amount);
          case "count" -> queries.count(amount);
          case "sleep" -> Thread.sleep(amount);
          case "compute" -> Processor.compute(amount);
          case "megabytes" -> held = new byte[amount * (1 << 20) / CHUNK_BYTES][CHUNK_BYTES];
          case "poll" -> answerLater(request.startAsync(), amount);
          case "q" -> {} // What a user searches for makes no difference to the work.
          default -> throw new IllegalArgumentException("no such step: " + step);
        }
      }
    } finally {
      Reference.reachabilityFence(held);
      running.decrementAndGet();
    }
  }

  /** The requests whose steps are under way on a thread. */
  int running() {
    return running.get();
  }

  void stop() {
    timer.shutdownNow();
  }

  private void answerLater(AsyncContext poll, int millis) {
    var unused = timer.schedule(poll::complete, millis, TimeUnit.MILLISECONDS);
  }

  /** The number in {@code /items/7/buy}. */
  private static int itemOf(HttpServletRequest request) {
    return Integer.parseInt(request.getPathInfo().split("/", -1)[1]);
  }
}
