package io.governor.bench.load;

import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * Plays one stream. A request takes the connection that was used last, or opens one if all are
 * busy, so a slow server never slows the arrivals. Times count from the start of the run.
 */
final class Sender {
  // A generator that has fallen behind must still read answers, or it falls further.
  private static final int SENDS_PER_TURN = 16;

  private final Traffic traffic;
  private final InetSocketAddress server;
  private final Selector selector;
  private final RequestWriter requests;
  private final SplittableRandom random;
  private final long countFromNanos;
  private final long stopNanos;
  private final long patienceNanos;
  private final Tally counted = new Tally();
  private final Tally settling = new Tally();
  private final Connection.Line idle = new Connection.Line();
  private final Connection.Line busy = new Connection.Line();
  private final byte[] input = new byte[16 * 1024];
  private final ByteBuffer inputBuffer = ByteBuffer.allocateDirect(input.length);
  private long nextNanos;

  Sender(
      Traffic traffic, int number, InetSocketAddress server, Selector selector, Duration settle) {
    this.traffic = traffic;
    this.server = server;
    this.selector = selector;
    requests = new RequestWriter(traffic, number);
    random = new SplittableRandom(number);
    nextNanos = traffic.start().toNanos();
    countFromNanos = Math.max(nextNanos, settle.toNanos());
    stopNanos = traffic.stop().toNanos();
    patienceNanos = traffic.patience().toNanos();
  }

  boolean isFinished() {
    return nextNanos >= stopNanos && busy.oldest() == null;
  }

  boolean isDue(long nowNanos) {
    return nextNanos <= nowNanos && nextNanos < stopNanos;
  }

  Result result() {
    return counted.result(traffic.name(), Math.max(1, stopNanos - countFromNanos) / 1e9);
  }

  void sendDue(long nowNanos) {
    for (int i = 0; i < SENDS_PER_TURN && isDue(nowNanos); i++) {
      tallyFor(nextNanos).sent(nowNanos - nextNanos);
      send(nextNanos);
      nextNanos += (long) (-Math.log(1 - random.nextDouble()) * 1e9 / traffic.perSecond());
    }
  }

  void hangUpOnOverdue(long nowNanos) {
    Connection oldest;
    while ((oldest = busy.oldest()) != null && nowNanos - oldest.plannedNanos > patienceNanos) {
      tallyFor(oldest.plannedNanos).late();
      drop(oldest);
    }
  }

  void onReady(Connection connection, SelectionKey key, long nowNanos) {
    try {
      if (!key.isConnectable()) {
        read(connection, nowNanos);
      } else if (connection.channel.finishConnect()) {
        key.interestOps(OP_READ);
        write(connection);
      }
    } catch (IOException e) {
      fail(connection);
    }
  }

  private void send(long plannedNanos) {
    Connection connection = idle.newest();
    if (connection != null) {
      idle.remove(connection);
    } else {
      try {
        connection = new Connection(this, SocketChannel.open(StandardProtocolFamily.INET));
        tallyFor(plannedNanos).connected();
      } catch (IOException outOfDescriptors) {
        tallyFor(plannedNanos).failed();
        return;
      }
    }
    connection.busy = true;
    connection.plannedNanos = plannedNanos;
    connection.client = random.nextInt(traffic.clients());
    busy.add(connection);
    try {
      if (connection.channel.isConnected() || connect(connection)) {
        write(connection);
      }
    } catch (IOException e) {
      fail(connection);
    }
  }

  private boolean connect(Connection connection) throws IOException {
    SocketChannel channel = connection.channel;
    channel.configureBlocking(false);
    // Closing with a reset leaves no TIME_WAIT, which would use up the ports within seconds.
    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
    boolean connected = channel.connect(server) || channel.finishConnect();
    channel.register(selector, connected ? OP_READ : OP_CONNECT, connection);
    return connected;
  }

  private void write(Connection connection) throws IOException {
    connection.response.expectAnswerTo(traffic.method());
    ByteBuffer request = requests.requestOf(connection.client);
    connection.channel.write(request);
    if (request.hasRemaining()) {
      throw new IOException("an empty socket buffer did not take a whole request");
    }
  }

  private void read(Connection connection, long nowNanos) throws IOException {
    int length = connection.channel.read(inputBuffer.clear());
    if (length < 0 && connection.busy && connection.response.endsAtClose()) {
      finish(connection, nowNanos);
    } else if (length < 0 || !connection.busy) {
      fail(connection);
    } else {
      inputBuffer.get(0, input, 0, length);
      if (connection.response.read(input, length)) {
        finish(connection, nowNanos);
      }
    }
  }

  private void finish(Connection connection, long nowNanos) {
    long tookNanos = nowNanos - connection.plannedNanos;
    if (tookNanos > patienceNanos) {
      tallyFor(connection.plannedNanos).late();
    } else {
      tallyFor(connection.plannedNanos).answered(connection.response.status(), tookNanos);
    }
    if (connection.response.keepsConnection()) {
      busy.remove(connection);
      connection.busy = false;
      idle.add(connection);
    } else {
      drop(connection);
    }
  }

  private void fail(Connection connection) {
    if (connection.busy) {
      tallyFor(connection.plannedNanos).failed();
    }
    drop(connection);
  }

  private void drop(Connection connection) {
    (connection.busy ? busy : idle).remove(connection);
    connection.close();
  }

  private Tally tallyFor(long plannedNanos) {
    return plannedNanos >= countFromNanos ? counted : settling;
  }
}
