package io.governor.redis;

import io.governor.core.limit.BanFeed;
import io.governor.core.limit.Bans;
import java.util.function.Consumer;

/**
 * One limit's bans in Redis. A node reads the new ones with each heartbeat, so that no request has
 * to ask.
 */
final class SharedBans implements BanFeed {
  /** Each is a round trip, and the next heartbeat must not be late for them. */
  private static final long LONGEST_READING_NANOS = Cluster.BEAT_NANOS / 4;

  /** A lifting is stored like a ban, with this added to its id. A double holds the sum exactly. */
  private static final long LIFTED = 1L << 52;

  private final ClusterNode node;
  private final String key;
  private final Listener listener;
  private final Consumer<SharedBans> onClose;
  private double epoch;
  private double readUpTo;

  SharedBans(ClusterNode node, String limit, Listener listener, Consumer<SharedBans> onClose) {
    this.node = node;
    this.listener = listener;
    this.onClose = onClose;
    key = Keys.PREFIX + "bans:" + limit;
  }

  @Override
  public void announce(long id, long lengthNanos) {
    node.redis().tell(new Call("ban", key, (double) id, Call.micros(lengthNanos), Bans.MOST));
  }

  @Override
  public void lift(long id, long lengthNanos) {
    announce(id + LIFTED, lengthNanos);
  }

  @Override
  public void dropOlderThan(long ageNanos) {
    node.redis().tell(new Call("drop_bans", key, Call.micros(ageNanos)));
  }

  /** Only the heartbeat calls this. A Redis that has lost its data may have another clock too. */
  void readNew(Session session, double epochNow) {
    readUpTo = epochNow == epoch ? readUpTo : 0;
    epoch = epochNow;
    for (long start = node.ticker().nanos();
        node.ticker().nanos() - start < LONGEST_READING_NANOS; ) {
      Answer next = session.ask(new Call("next_ban", key, readUpTo));
      if (next == null || !next.admitted()) {
        return;
      }
      if (next.remaining() >= LIFTED) {
        listener.lifted(next.remaining() - LIFTED);
      } else {
        listener.banned(next.remaining(), next.waitNanos());
      }
      readUpTo = next.mark();
    }
  }

  @Override
  public void close() {
    onClose.accept(this);
  }
}
