package io.governor.acceptance.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.governor.acceptance.RawConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Clients that each ask again and again, until this is closed or for two minutes at most. */
final class Surge implements AutoCloseable {
  private static final long PAUSE_AFTER_REFUSAL_NANOS = MILLISECONDS.toNanos(50);

  private final Map<Integer, Long> statuses = new ConcurrentHashMap<>();
  private final long endsAt = System.nanoTime() + MINUTES.toNanos(2);
  private final List<CompletableFuture<Void>> clients;
  private volatile boolean closed;

  /** The function gives each client, by its number, a request line and then header lines. */
  Surge(int port, int count, IntFunction<List<String>> requests) {
    clients =
        IntStream.range(0, count)
            .mapToObj(requests)
            .map(
                r -> CompletableFuture.runAsync(() -> ask(port, r), job -> new Thread(job).start()))
            .toList();
  }

  /** How many answers have had each status. */
  Map<Integer, Long> statuses() {
    return Map.copyOf(statuses);
  }

  /** Waits for the last answers, and throws if a request got none. */
  @Override
  public void close() {
    closed = true;
    clients.forEach(CompletableFuture::join);
  }

  private void ask(int port, List<String> request) {
    String[] headers = request.subList(1, request.size()).toArray(String[]::new);
    try (var connection = new RawConnection(port)) {
      while (!closed && System.nanoTime() - endsAt < 0) {
        int status = connection.request(request.get(0), headers).read().status();
        statuses.merge(status, 1L, Long::sum);
        LockSupport.parkNanos(status == 200 ? 0 : PAUSE_AFTER_REFUSAL_NANOS);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
