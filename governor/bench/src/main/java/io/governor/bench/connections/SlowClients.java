package io.governor.bench.connections;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.governor.core.time.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Connections to a loopback port that say nothing, or a byte a second, and connect again as soon as
 * they are cut off. One thread keeps them all, until it is closed.
 */
final class SlowClients implements AutoCloseable {
  enum Kind {
    IDLE(""),
    HEADERS("GET /order HTTP/1.1\r\nHost: localhost\r\nX-Slow: "),
    BODY("POST /order HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n");

    private final String opening;

    Kind(String opening) {
      this.opening = opening;
    }
  }

  private static final int TURN_MILLIS = 10;
  private static final int TURNS_A_SECOND = 1000 / TURN_MILLIS;
  private static final int CONNECTS_A_TURN = 100;

  private final InetSocketAddress server;
  private final Selector selector = Selector.open();
  private final List<Client> clients = new ArrayList<>();
  private final Queue<Client> unconnected = new ArrayDeque<>();
  private final ByteBuffer discarded = ByteBuffer.allocate(4096);
  private final AtomicLong connects = new AtomicLong();
  private final Thread thread = Threads.named("slow-clients").newThread(this::run);
  private volatile @Nullable IOException failure;

  /** Starts so many of each kind, spread over the addresses from 127.0.1.1 up. */
  SlowClients(int port, Map<Kind, Integer> counts, int addresses) throws IOException {
    server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    counts.forEach(
        (kind, count) -> {
          for (int i = 0; i < count; i++) {
            clients.add(
                new Client(kind, new InetSocketAddress("127.0.1." + (1 + i % addresses), 0)));
          }
        });
    unconnected.addAll(clients);
    thread.start();
  }

  /** How many connections have been made so far. */
  long connects() {
    return connects.get();
  }

  @Override
  public void close() throws IOException {
    Threads.stop(thread);
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
    if (failure != null) {
      throw new UncheckedIOException(
          "the slow clients stopped; is `ulimit -n` high enough?", failure);
    }
  }

  private void run() {
    try {
      for (long start = System.nanoTime(), turn = 0; !thread.isInterrupted(); ) {
        selector.select(key -> ((Client) key.attachment()).onReady(key), TURN_MILLIS);
        for (; turn < (System.nanoTime() - start) / 1_000_000 / TURN_MILLIS; turn++) {
          for (int i = 0; i < CONNECTS_A_TURN && !unconnected.isEmpty(); i++) {
            unconnected.remove().connect();
          }
          for (int i = (int) (turn % TURNS_A_SECOND); i < clients.size(); i += TURNS_A_SECOND) {
            clients.get(i).trickle();
          }
        }
      }
    } catch (IOException e) {
      failure = thread.isInterrupted() ? null : e;
    }
  }

  private final class Client {
    private final Kind kind;
    private final InetSocketAddress from;
    private @Nullable SocketChannel channel;

    Client(Kind kind, InetSocketAddress from) {
      this.kind = kind;
      this.from = from;
    }

    void connect() throws IOException {
      SocketChannel opened = SocketChannel.open().bind(from);
      channel = opened;
      opened.configureBlocking(false);
      SelectionKey key = opened.register(selector, SelectionKey.OP_CONNECT, this);
      if (opened.connect(server)) {
        onReady(key);
      }
    }

    void onReady(SelectionKey key) {
      var open = (SocketChannel) key.channel();
      try {
        if (key.interestOps() == SelectionKey.OP_CONNECT && open.finishConnect()) {
          connects.incrementAndGet();
          key.interestOps(SelectionKey.OP_READ);
          open.write(ByteBuffer.wrap(kind.opening.getBytes(US_ASCII)));
        } else if (open.isConnected() && open.read(discarded.clear()) < 0) {
          reconnect(open);
        }
      } catch (IOException cutOff) {
        reconnect(open);
      }
    }

    void trickle() {
      SocketChannel open = channel;
      if (kind != Kind.IDLE && open != null && open.isConnected()) {
        try {
          open.write(ByteBuffer.wrap(new byte[] {'x'}));
        } catch (IOException cutOff) {
          reconnect(open);
        }
      }
    }

    private void reconnect(SocketChannel old) {
      channel = null;
      unconnected.add(this);
      try {
        old.close();
      } catch (IOException e) {
        failure = e;
      }
    }
  }
}
