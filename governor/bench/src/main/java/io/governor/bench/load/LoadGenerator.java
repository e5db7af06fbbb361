package io.governor.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * HTTP/1.1 load on a loopback port, from the calling thread alone.
 *
 * <p>Unless its stream is a closed loop, every request has a planned send time that does not depend
 * on the server, and its latency runs from then. A server that stalls is therefore charged for all
 * who arrive during the stall, as it would be by real visitors. Arrivals are seeded, so two servers
 * meet the same requests.
 */
public final class LoadGenerator {
  private final InetSocketAddress server;

  public LoadGenerator(int port) {
    server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public Result run(Duration settle, Traffic traffic) {
    return run(settle, List.of(traffic)).get(0);
  }

  /**
   * Plays the streams together, and returns when every request is answered or given up.
   *
   * @param settle requests planned before this time are sent but not counted
   * @return a result for each stream, in their order
   */
  public List<Result> run(Duration settle, List<Traffic> streams) {
    try (Selector selector = Selector.open()) {
      Sender[] senders = new Sender[streams.size()];
      Arrays.setAll(senders, i -> new Sender(streams.get(i), i, server, selector, settle));
      try {
        play(selector, senders);
      } finally {
        selector.keys().forEach(key -> ((Connection) key.attachment()).close());
      }
      return Arrays.stream(senders).map(Sender::result).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void play(Selector selector, Sender[] senders) throws IOException {
    long startNanos = System.nanoTime();
    Consumer<SelectionKey> onReady =
        key -> {
          var connection = (Connection) key.attachment();
          connection.sender.onReady(connection, key, System.nanoTime() - startNanos);
        };
    while (turn(selector, senders, onReady, System.nanoTime() - startNanos)) {
      if (Thread.currentThread().isInterrupted()) {
        throw new IllegalStateException("the load was interrupted");
      }
    }
  }

  /** One round of sending and reading; false when nothing is left to do. */
  private static boolean turn(
      Selector selector, Sender[] senders, Consumer<SelectionKey> onReady, long nowNanos)
      throws IOException {
    boolean behind = false;
    boolean finished = true;
    for (Sender sender : senders) {
      sender.sendDue(nowNanos);
      sender.hangUpOnOverdue(nowNanos);
      behind |= sender.isDue(nowNanos);
      finished &= sender.isFinished();
    }
    if (behind) {
      selector.selectNow(onReady);
    } else {
      // Sleeping for a millisecond sends a little late, but spinning would take a whole core.
      selector.select(onReady, 1);
    }
    return !finished;
  }
}
