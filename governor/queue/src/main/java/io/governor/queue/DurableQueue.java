package io.governor.queue;

import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * A queue of texts in a database table, which several nodes may share. An item is accepted only
 * once it is committed to disk, and is then delivered at least once.
 *
 * <p>Thread-safe, and callers that add at the same time share a commit. Each call borrows from the
 * database's pool, so do not make one while holding a connection of that pool. A call throws {@link
 * QueueException} if the database fails, or has not answered in 30 seconds.
 */
public interface DurableQueue {
  /** The size of the largest payload, in UTF-8. */
  int LARGEST_PAYLOAD_BYTES = 64 * 1024;

  /** Adds an item, and waits for as long as the queue is full. */
  default void put(String payload) throws InterruptedException {
    put(payload, Duration.ZERO);
  }

  /** Adds an item that is not delivered before the delay, of up to ten years, is over. */
  void put(String payload, Duration delay) throws InterruptedException;

  /** Adds items in order, in few commits. If this throws, some of them may have been added. */
  void putAll(Collection<String> payloads) throws InterruptedException;

  /** Adds an item, or returns false if the queue is full. Waits for the commit, never for room. */
  default boolean offer(String payload) {
    return offer(payload, Duration.ZERO);
  }

  /** Offers an item that is not delivered before the delay, of up to ten years, is over. */
  boolean offer(String payload, Duration delay);

  /**
   * Starts a thread, with the caller's context class loader, that hands batches to the handler at
   * the queue's pace. Call this again for more threads.
   *
   * <p>When the handler returns, its items are done. When it throws, each is tried again after a
   * back-off, in a batch of its own, and is set aside after its last attempt.
   */
  Subscription consume(BatchHandler<Item> handler);

  /** The oldest of the items that were set aside, up to {@code most}, which is 1 to 1,000. */
  List<SetAsideItem> setAside(int most);

  /** Gives up to 1,000 items that were set aside a fresh start, and tells how many it found. */
  int retry(Collection<String> ids);

  /** Deletes up to 1,000 items that were set aside, and tells how many it found. */
  int drop(Collection<String> ids);

  /** Reads the figures from the table, so they include every put that has returned. */
  QueueStatistics statistics();
}
