package io.governor.redis;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.conf.Units;
import io.governor.core.time.Ticker;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;

/**
 * The connections to one Redis process. The first failure ends them all, and nothing is ever sent
 * again, since it might be charged twice. Thread-safe.
 */
final class Session implements AutoCloseable {
  private static final int HEADER_NUMBERS = 5;

  private final Locator locator;
  private final Script script;
  private final Ticker ticker;
  private final Clock wallClock;
  private final Duration timeout;
  private final List<BatchingConnection> connections = new ArrayList<>();
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

  /** Redis's clock less ours, in microseconds. Not a number until Redis has answered. */
  private volatile double clockOffset = Double.NaN;

  private boolean forbidsInfo;

  /** Connects, or else starts as a session that has failed. */
  Session(
      Locator locator, ClusterSettings settings, Script script, Ticker ticker, Clock wallClock) {
    this.locator = locator;
    this.script = script;
    this.ticker = ticker;
    this.wallClock = wallClock;
    timeout = settings.timeout();
    Duration setup = settings.setupTimeout();
    try {
      HostAndPort primary = locator.find();
      JedisClientConfig config = requireNonNull(settings.redis()).primaryConfig(setup);
      while (connections.size() < settings.connections()) {
        connections.add(
            new BatchingConnection(
                new Connection(primary, config),
                (redis, batch) -> exchange(primary, redis, batch)));
      }
      Answer hello = ask(new Call("hello", Keys.PREFIX), setup.multipliedBy(2));
      forbidsInfo = hello != null && !hello.admitted();
      connections.forEach(connection -> connection.setTimeout(timeout));
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  /** Why the session has ended, or null while it has not. */
  @Nullable String failure() {
    return failure.get();
  }

  /** Whether the script may not ask Redis which run it is. For the thread that opened this. */
  boolean forbidsInfo() {
    return forbidsInfo;
  }

  /** The answer, or null if there is none within the timeout. */
  @Nullable Answer ask(Call call) {
    boolean exchanged = failure() == null && connectionFor(call).exchangeIfIdle(call);
    return exchanged ? await(call, timeout) : ask(call, timeout);
  }

  /** Sends a call, unless the session has ended. Calls with the same key keep their order. */
  boolean tell(Call call) {
    return failure() == null && offer(connectionFor(call), call);
  }

  /**
   * Uses every connection but the heartbeat's, so that neither Redis nor a proxy closes one for
   * being idle.
   */
  void keepAlive() {
    for (BatchingConnection connection : connections) {
      var ping = new Call("ping", Keys.PREFIX);
      if (!connection.equals(connectionFor(ping))) {
        offer(connection, ping);
      }
    }
  }

  /** Waits until the calls that are on their way have arrived. */
  void flush() {
    for (BatchingConnection connection : connections) {
      var last = new Call("ping", Keys.PREFIX);
      if (failure() == null && offer(connection, last)) {
        await(last, timeout);
      }
    }
  }

  /** Flushes first, so that no permit is left to its lease. */
  @Override
  public void close() {
    flush();
    fail("closed");
    connections.forEach(BatchingConnection::close);
  }

  private @Nullable Answer ask(Call call, Duration patience) {
    if (!tell(call)) {
      return null;
    }
    connectionFor(call).spinFor(call);
    return await(call, patience);
  }

  private BatchingConnection connectionFor(Call call) {
    return connections.get(Math.floorMod(call.key().hashCode(), connections.size()));
  }

  private boolean offer(BatchingConnection connection, Call call) {
    boolean taken = connection.offer(call);
    if (!taken) {
      fail("more calls are waiting than Redis answers");
    }
    return taken;
  }

  /**
   * Waits for the answer even if the thread is interrupted. Otherwise an interrupted caller would
   * be judged by this node's own share, and so get round the shared limit.
   */
  private @Nullable Answer await(Call call, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return call.answer().get(deadline - System.nanoTime(), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (TimeoutException e) {
      failForSilence(patience);
    } catch (CancellationException | ExecutionException ended) {
      // Whoever ended the session has said why.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return null;
  }

  private void exchange(HostAndPort primary, Connection redis, List<Call> batch) {
    try {
      if (failure() == null) {
        answer(primary, redis, new Batch(batch));
        return;
      }
    } catch (RuntimeException e) {
      if (e.getCause() instanceof SocketTimeoutException) {
        failForSilence(Duration.ofMillis(redis.getSoTimeout()));
      } else {
        fail(e);
      }
    }
    batch.forEach(call -> call.answer().cancel(false));
  }

  private void answer(HostAndPort primary, Connection redis, Batch batch) {
    double sent = Call.micros(ticker.nanos());
    // After the time is read, so that Redis drops the batch within a timeout of this check.
    locator.confirm(primary);
    byte[] bytes = script.run(redis, batch.keys(locator.hashTag()), batch.arguments(header(sent)));
    ByteBuffer reply = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    clockOffset = reply.getDouble() - sent;
    batch.answer(reply, /* epoch= */ reply.getDouble());
  }

  private byte[] header(double sent) {
    double offset = clockOffset;
    return ByteBuffer.allocate(HEADER_NUMBERS * Double.BYTES)
        .order(LITTLE_ENDIAN)
        .putDouble(Double.isNaN(offset) ? 0 : sent + offset)
        .putDouble(Call.micros(timeout.toNanos()))
        .putDouble((double) wallClock.millis() * 1000)
        .putDouble(Call.micros(Liveness.SILENCE_NANOS))
        .putDouble(Call.micros(Leases.LEASE_NANOS))
        .array();
  }

  private void failForSilence(Duration waited) {
    fail("no answer within " + Units.show(waited));
  }

  private void fail(RuntimeException e) {
    fail(locator.explain(JedisFailures.of(e)));
  }

  private void fail(String reason) {
    failure.compareAndSet(null, reason);
  }
}
