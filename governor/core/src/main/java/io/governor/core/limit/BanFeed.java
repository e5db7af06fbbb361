package io.governor.core.limit;

/** Where the nodes of a cluster tell each other of one limit's bans. Whoever opens it closes it. */
public interface BanFeed extends AutoCloseable {
  /**
   * Is told of each ban that a node has announced or lifted, in order, on the cluster's own thread.
   */
  interface Listener {
    void banned(long id, long ageNanos);

    void lifted(long id);
  }

  /**
   * Tells all nodes of a ban, without waiting.
   *
   * @param id below 2^52
   */
  void announce(long id, long lengthNanos);

  /** Tells all nodes that a ban of at most this length is lifted, also those that start later. */
  void lift(long id, long lengthNanos);

  /** Removes the bans of this age or more, so that nodes which have not heard of them never do. */
  void dropOlderThan(long ageNanos);

  @Override
  void close();
}
