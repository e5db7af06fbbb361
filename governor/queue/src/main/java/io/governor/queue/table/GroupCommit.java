package io.governor.queue.table;

import io.governor.queue.BatchHandler;
import io.governor.queue.Batcher;
import io.governor.queue.QueueException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Adds items to a queue's table, so that concurrent callers share a commit. Thread-safe. */
final class GroupCommit implements AutoCloseable {
  /** With payloads of the largest size, this many still fit MariaDB's default packet of 16 MiB. */
  private static final int PER_COMMIT = 200;

  /** The most callers that may wait for a commit. To any further caller the queue is full. */
  private static final int MOST_WAITING = 10_000;

  private final String queue;
  private final Batcher<List<PendingItem>> batcher;

  GroupCommit(String queue, QueueTable table, Signal work) {
    this.queue = queue;
    BatchHandler<List<PendingItem>> writer =
        groups -> {
          List<PendingItem> rest = groups.stream().flatMap(List::stream).toList();
          for (int added = PER_COMMIT; added == PER_COMMIT && !rest.isEmpty(); ) {
            added = table.add(rest.subList(0, Math.min(PER_COMMIT, rest.size())));
            rest.subList(0, added).forEach(item -> item.accepted = true);
            rest = rest.subList(added, rest.size());
            work.raise();
          }
        };
    batcher =
        Batcher.start(queue, PER_COMMIT, MOST_WAITING, writer, GroupCommit.class.getClassLoader());
  }

  /** Commits as many of the items as fit, from the first on, and tells how many those were. */
  int add(List<PendingItem> pending) throws InterruptedException {
    int added = 0;
    while (added < pending.size()) {
      int end = Math.min(added + PER_COMMIT, pending.size());
      added += commit(pending.subList(added, end));
      if (added < end) {
        break;
      }
    }
    return added;
  }

  private int commit(List<PendingItem> group) throws InterruptedException {
    CompletableFuture<@Nullable Void> written = batcher.submit(group);
    try {
      written.get(Transactions.TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new QueueException(queue, "its database does not answer", e);
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof RejectedExecutionException)) {
        // The cause is shared by the whole batch, so each caller gets an exception of its own.
        throw new QueueException(queue, "the write failed: " + e.getMessage(), e.getCause());
      }
    } finally {
      written.cancel(false);
    }
    return (int) group.stream().filter(item -> item.accepted).count();
  }

  @Override
  public void close() {
    batcher.close();
  }
}
