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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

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
  private final SplittableRandom targets;
  private final long stopNanos;
  private final long patienceNanos;
  private final Timeline timeline;
  // It holds at most one entry for each request or visit that was under way.
  private final Queue<Planned> followUps =
      new PriorityQueue<>(Comparator.comparingLong(Planned::plannedNanos));
  private final List<Visit> visits = new ArrayList<>();
  private final Connection.Line idle = new Connection.Line();
  private final Connection.Line busy = new Connection.Line();
  private final byte[] input = new byte[16 * 1024];
  private final ByteBuffer inputBuffer = ByteBuffer.allocateDirect(input.length);
  private long nextNanos;
  private int usersJoined;
  private int lastBrowser;

  /** A request that is to be sent. */
  private record Planned(
      long plannedNanos, int client, String target, int retriesLeft, @Nullable Visit visit) {}

  Sender(
      Traffic traffic, int number, InetSocketAddress server, Selector selector, Duration settle) {
    this.traffic = traffic;
    this.server = server;
    this.selector = selector;
    requests = new RequestWriter(traffic, number);
    random = new SplittableRandom(number);
    nextNanos = traffic.start().toNanos();
    stopNanos = traffic.stop().toNanos();
    // The seed follows the length, so that a scenario does not repeat the paths of its warm-up.
    targets = new SplittableRandom(stopNanos + number);
    lastBrowser =
        (number << 21) + new SplittableRandom(31 * stopNanos + settle.toNanos()).nextInt(1 << 21);
    patienceNanos = traffic.habits().patience().toNanos();
    timeline = new Timeline(Math.max(nextNanos, settle.toNanos()), stopNanos);
  }

  boolean isFinished() {
    return nextNanos >= stopNanos && busy.oldest() == null && followUps.isEmpty();
  }

  boolean isDue(long nowNanos) {
    Planned next = followUps.peek();
    return (next != null && next.plannedNanos() <= nowNanos)
        || (nextNanos <= nowNanos && nextNanos < stopNanos);
  }

  Result result() {
    return timeline.result(
        traffic.name(), traffic.habits().visits() == null ? null : VisitFigures.of(visits));
  }

  void sendDue(long nowNanos) {
    for (int i = 0; i < SENDS_PER_TURN && isDue(nowNanos); i++) {
      Planned next = followUps.peek();
      if (next == null || (next.plannedNanos() > nextNanos && nextNanos < stopNanos)) {
        sendArrival(nowNanos);
      } else {
        followUps.remove();
        send(next, nowNanos);
      }
    }
  }

  void hangUpOnOverdue(long nowNanos) {
    Connection oldest;
    while ((oldest = busy.oldest()) != null && nowNanos - oldest.plannedNanos > patienceNanos) {
      timeline.at(oldest.plannedNanos).late();
      followUp(oldest, false, nowNanos);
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
      fail(connection, nowNanos);
    }
  }

  private void sendArrival(long nowNanos) {
    Visit.Manner manner = traffic.habits().visits();
    if (manner != null) {
      var visit = new Visit(manner, nextNanos / 1e9);
      if (timeline.counts(nextNanos)) {
        visits.add(visit);
      }
      send(new Planned(nextNanos, ++lastBrowser, targetOf(0), 0, visit), nowNanos);
    } else {
      int client =
          traffic.habits().closedLoop() ? usersJoined++ : random.nextInt(traffic.clients());
      send(
          new Planned(nextNanos, client, targetOf(client), traffic.habits().retries(), null),
          nowNanos);
    }
    nextNanos += (long) (-Math.log(1 - random.nextDouble()) * 1e9 / traffic.perSecond());
    if (usersJoined == traffic.clients()) {
      nextNanos = stopNanos;
    }
  }

  /** Plans what the client does now that its request has ended. */
  private void followUp(Connection ended, boolean served, long nowNanos) {
    if (ended.visit != null) {
      goOn(ended.visit, ended, served, nowNanos);
      return;
    }
    if (nowNanos >= stopNanos) {
      return;
    }
    if (!served && ended.retriesLeft > 0) {
      followUps.add(new Planned(nowNanos, ended.client, ended.target, ended.retriesLeft - 1, null));
    } else if (traffic.habits().closedLoop()) {
      followUps.add(
          new Planned(
              nowNanos, ended.client, targetOf(ended.client), traffic.habits().retries(), null));
    }
  }

  private void goOn(Visit visit, Connection ended, boolean served, long nowNanos) {
    String cookie = ended.response.setCookie();
    if (cookie != null) {
      visit.keep(cookie);
    }
    double pause = visit.pauseAfter(served, ended.response.retryAfter(), nowNanos / 1e9, targets);
    if (!Double.isNaN(pause)) {
      long plannedNanos = nowNanos + (long) (pause * 1e9);
      followUps.add(new Planned(plannedNanos, ended.client, targetOf(visit.step()), 0, visit));
    }
  }

  private String targetOf(int client) {
    return traffic.target().next(client, targets);
  }

  private void send(Planned request, long nowNanos) {
    long plannedNanos = request.plannedNanos();
    Tally tally = timeline.at(plannedNanos);
    tally.sent(nowNanos - plannedNanos);
    Connection connection = idle.newest();
    if (connection != null) {
      idle.remove(connection);
    } else {
      try {
        connection = new Connection(this, SocketChannel.open(StandardProtocolFamily.INET));
        tally.connected();
      } catch (IOException outOfDescriptors) {
        tally.failed();
        return;
      }
    }
    connection.busy = true;
    connection.plannedNanos = plannedNanos;
    connection.client = request.client();
    connection.target = request.target();
    connection.retriesLeft = request.retriesLeft();
    connection.visit = request.visit();
    busy.add(connection);
    try {
      if (connection.channel.isConnected() || connect(connection)) {
        write(connection);
      }
    } catch (IOException e) {
      fail(connection, nowNanos);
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
    ByteBuffer request =
        connection.visit == null
            ? requests.requestOf(connection.client, connection.target)
            : requests.requestOf(connection.client, connection.target, connection.visit.cookie());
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
      fail(connection, nowNanos);
    } else {
      inputBuffer.get(0, input, 0, length);
      if (connection.response.read(input, length)) {
        finish(connection, nowNanos);
      }
    }
  }

  private void finish(Connection connection, long nowNanos) {
    long tookNanos = nowNanos - connection.plannedNanos;
    int status = connection.response.status();
    if (tookNanos > patienceNanos) {
      timeline.at(connection.plannedNanos).late();
      followUp(connection, false, nowNanos);
    } else {
      timeline.at(connection.plannedNanos).answered(status, tookNanos);
      followUp(connection, Tally.serves(status), nowNanos);
    }
    if (connection.response.keepsConnection()) {
      busy.remove(connection);
      connection.busy = false;
      idle.add(connection);
    } else {
      drop(connection);
    }
  }

  private void fail(Connection connection, long nowNanos) {
    if (connection.busy) {
      timeline.at(connection.plannedNanos).failed();
      followUp(connection, false, nowNanos);
    }
    drop(connection);
  }

  private void drop(Connection connection) {
    (connection.busy ? busy : idle).remove(connection);
    connection.close();
  }
}
