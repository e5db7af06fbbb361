package io.governor.redis;

import io.governor.core.time.SystemScheduler;
import io.governor.core.time.Ticker;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.util.IOUtils;

/**
 * One Redis Sentinel, which is asked for the primary at every heartbeat. Each has its own thread,
 * so that one that hangs holds up neither the others nor the heartbeat.
 */
final class Sentinel implements AutoCloseable {
  private record Vote(HostAndPort primary, long askedAt) {}

  private final HostAndPort address;
  private final JedisClientConfig config;
  private final String master;
  private final Ticker ticker;
  private final SystemScheduler thread = new SystemScheduler("sentinel");
  private @Nullable Connection connection;
  private volatile @Nullable Vote vote;
  private volatile @Nullable String failure;

  Sentinel(HostAndPort address, JedisClientConfig config, String master, Ticker ticker) {
    this.address = address;
    this.config = config;
    this.master = master;
    this.ticker = ticker;
  }

  /** Starts asking, and tells when the first attempt has ended. */
  void start(Runnable attempted) {
    thread.after(
        0,
        () -> {
          ask();
          attempted.run();
        });
    thread.every(Cluster.BEAT_NANOS, this::ask);
  }

  /** The primary that it named when it was asked within this time, or else null. */
  @Nullable HostAndPort namedWithin(long nanos) {
    Vote latest = vote;
    return latest != null && ticker.nanos() - latest.askedAt() < nanos ? latest.primary() : null;
  }

  /** What it last said, for an operator. */
  String describe() {
    Vote latest = vote;
    String problem = failure;
    String lastWord = latest == null ? "no answer yet" : "last named " + latest.primary();
    return address + ": " + (problem == null ? lastWord : problem);
  }

  @Override
  public void close() {
    thread.close();
    IOUtils.closeQuietly(connection);
  }

  private void ask() {
    long askedAt = ticker.nanos();
    try {
      if (connection == null) {
        connection = new Connection(address, config);
      }
      var question =
          new CommandArguments(Command.SENTINEL).add("GET-MASTER-ADDR-BY-NAME").add(master);
      List<String> primary = BuilderFactory.STRING_LIST.build(connection.executeCommand(question));
      if (primary == null) {
        failure = "knows no master named " + master;
      } else {
        vote = new Vote(new HostAndPort(primary.get(0), Integer.parseInt(primary.get(1))), askedAt);
        failure = null;
      }
    } catch (RuntimeException e) {
      failure = JedisFailures.of(e);
      IOUtils.closeQuietly(connection);
      connection = null;
    }
  }
}
