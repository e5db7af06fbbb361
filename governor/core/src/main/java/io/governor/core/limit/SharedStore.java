package io.governor.core.limit;

/** Where the nodes of a cluster count together. */
public interface SharedStore {
  /**
   * The counts that every node knows by this name.
   *
   * @param local where this node counts while the store is out of reach
   */
  Counts counts(String name, Counts local);

  /** Opens the feed of a limit's bans. The listener first hears of those that are in force. */
  BanFeed bans(String limit, BanFeed.Listener listener);
}
