package io.governor.testing.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A vendor on loopback that notes when each of the shop's confirmations arrives. Thread-safe. */
public final class CountingVendor implements AutoCloseable {
  private static final Pattern ORDER = Pattern.compile("[0-9a-f-]{36}");
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  private final HttpServer server;
  private final List<Long> arrivals = new ArrayList<>();
  private final Set<String> orders = new HashSet<>();

  public CountingVendor() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::receive);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  /** The calls so far, repeated ones included. */
  public synchronized int calls() {
    return arrivals.size();
  }

  /** The ids of the orders that have been confirmed. */
  public synchronized Set<String> orders() {
    return Set.copyOf(orders);
  }

  /** The most calls in one second, wherever that second starts. */
  public synchronized int busiestSecond() {
    int most = 0;
    for (int first = 0, last = 0; last < arrivals.size(); last++) {
      while (arrivals.get(last) - arrivals.get(first) >= SECOND) {
        first++;
      }
      most = Math.max(most, last - first + 1);
    }
    return most;
  }

  /**
   * The average rate between two calls, numbered from zero. Calls come in bursts, so it is free of
   * edge effects when the two are a whole number of bursts apart.
   */
  public synchronized double perSecondBetween(int first, int last) {
    return (double) (last - first) * SECOND / (arrivals.get(last) - arrivals.get(first));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void receive(HttpExchange call) throws IOException {
    try (call) {
      note(new String(call.getRequestBody().readAllBytes(), UTF_8));
      call.sendResponseHeaders(204, -1);
    }
  }

  private synchronized void note(String text) {
    arrivals.add(System.nanoTime());
    ORDER.matcher(text).results().map(MatchResult::group).forEach(orders::add);
  }
}
