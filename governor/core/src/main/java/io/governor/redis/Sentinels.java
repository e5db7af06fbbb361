package io.governor.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import io.governor.core.time.Ticker;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;

/**
 * Finds the primary that most Sentinels name.
 *
 * <p>After a failover the old primary may go on taking writes: for some seconds if the failover was
 * ordered, and for as long as a partition lasts. Nodes on both would each accept the same pass. So
 * a node uses a primary only while a majority has named it within {@link #VOTE_NANOS}, and waits
 * that long before it uses a new one. Any two majorities share a Sentinel, so by then every node
 * has left the old one. Jedis's {@code SentineledConnectionProvider} cannot promise that: it
 * believes the first Sentinel that answers, and keeps its primary when it hears none.
 */
final class Sentinels implements Locator {
  private static final long VOTE_NANOS = 1_000_000_000;

  private final List<Sentinel> sentinels;
  private final CountDownLatch firstAttempts;
  private final ClusterSettings settings;
  private @Nullable HostAndPort waitedFor;

  Sentinels(Endpoint redis, ClusterSettings settings, Ticker ticker) {
    this.settings = settings;
    JedisClientConfig config = redis.sentinelConfig(settings.setupTimeout());
    String master = requireNonNull(redis.master()).name();
    sentinels =
        redis.hosts().stream().map(host -> new Sentinel(host, config, master, ticker)).toList();
    firstAttempts = new CountDownLatch(sentinels.size());
    sentinels.forEach(sentinel -> sentinel.start(firstAttempts::countDown));
  }

  @Override
  public HostAndPort find() {
    try {
      // A Sentinel that hangs is simply left out of the majority.
      boolean unused = firstAttempts.await(settings.setupTimeout().toNanos(), NANOSECONDS);
      HostAndPort primary = majority();
      if (!primary.equals(waitedFor)) {
        // Another node's last batch has one timeout to reach the old primary.
        NANOSECONDS.sleep(VOTE_NANOS + settings.timeout().toNanos());
        waitedFor = primary;
      }
      return primary;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("closed");
    }
  }

  @Override
  public void confirm(HostAndPort primary) {
    HostAndPort named = majority();
    if (!named.equals(primary)) {
      throw new IllegalStateException("the Sentinels have moved from " + primary + " to " + named);
    }
  }

  @Override
  public void close() {
    sentinels.forEach(Sentinel::close);
  }

  private HostAndPort majority() {
    for (Sentinel sentinel : sentinels) {
      HostAndPort named = sentinel.namedWithin(VOTE_NANOS);
      if (named != null && 2 * votesFor(named) > sentinels.size()) {
        return named;
      }
    }
    throw new IllegalStateException(
        sentinels.stream()
            .map(Sentinel::describe)
            .collect(joining("; ", "no majority of the Sentinels has just named a primary: ", "")));
  }

  private long votesFor(HostAndPort primary) {
    return sentinels.stream().filter(each -> primary.equals(each.namedWithin(VOTE_NANOS))).count();
  }
}
