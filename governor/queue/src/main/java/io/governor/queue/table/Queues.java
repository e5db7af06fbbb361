package io.governor.queue.table;

import io.governor.queue.DurableQueue;
import io.governor.queue.QueueStatistics;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import javax.sql.DataSource;

/**
 * The queues of one node, which outlive a reload together with their handlers. Thread-safe, and
 * only {@link #close} waits for a database. Close this before the pools and the limits.
 */
public final class Queues implements AutoCloseable {
  private final LongSupplier nanoTime;
  // A queue that leaves the conf stays here, idle, so that putting it back revives its handlers.
  private final Map<String, TableQueue> queues = new ConcurrentHashMap<>();
  private boolean closed;

  public Queues(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Puts these rules in force, and no others. */
  public synchronized void adopt(
      Collection<QueueRule> rules,
      Function<String, DataSource> databases,
      Function<String, Pace> paces) {
    if (closed) {
      throw new IllegalStateException("the queues are closed");
    }
    var bindings = new HashMap<String, Binding>();
    queues.forEach((name, queue) -> bindings.put(name, queue.binding().withdrawn()));
    for (QueueRule rule : rules) {
      Pace pace = rule.pace() == null ? null : paces.apply(rule.pace());
      bindings.put(rule.name(), new Binding(rule, databases.apply(rule.database()), pace, true));
    }
    bindings.forEach(
        (name, binding) ->
            queues.computeIfAbsent(name, n -> new TableQueue(binding, nanoTime)).rebind(binding));
  }

  /**
   * The queue of that name.
   *
   * @throws IllegalArgumentException if the conf has none
   */
  public DurableQueue get(String name) {
    TableQueue queue = queues.get(name);
    if (queue == null || !queue.binding().inForce()) {
      throw new IllegalArgumentException(
          "the conf has no queue \"%s\"; it has %s".formatted(name, statistics().keySet()));
    }
    return queue;
  }

  /** The figures of each queue in force, by name, as its poller last saw them. */
  public SortedMap<String, QueueStatistics> statistics() {
    var all = new TreeMap<String, QueueStatistics>();
    queues.forEach(
        (name, queue) -> {
          if (queue.binding().inForce()) {
            all.put(name, queue.lastSeen());
          }
        });
    return all;
  }

  @Override
  public synchronized void close() {
    closed = true;
    // A handler of one queue may put into another, so all of them end before any queue closes.
    queues.values().forEach(TableQueue::stopDelivery);
    queues.values().forEach(TableQueue::close);
    queues.clear();
  }
}
