package io.governor.queue.table;

import io.governor.queue.BatchHandler;
import io.governor.queue.DurableQueue;
import io.governor.queue.Item;
import io.governor.queue.QueueException;
import io.governor.queue.QueueStatistics;
import io.governor.queue.SetAsideItem;
import io.governor.queue.Subscription;
import io.governor.queue.table.Transaction.Snapshot;
import io.governor.queue.thread.Worker;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/**
 * One queue on one node. Its poller thread looks at the table four times a second: that renews the
 * meters and the leases, and wakes waiting threads when an item falls due or another node has
 * changed the table.
 */
final class TableQueue implements DurableQueue {
  private static final long POLL_MILLIS = 250;

  private final String name;
  private final LongSupplier nanoTime;
  private final ThrottledLog setAsides;
  private final QueueTable table;
  private final Signal work = new Signal();
  private final Signal room = new Signal();
  private final DeliveryWorker.Shared shared;
  private final GroupCommit groupCommit;
  private final Worker poller;
  private final List<DeliveryWorker> workers = new CopyOnWriteArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Binding binding;
  private volatile QueueStatistics lastSeen = new QueueStatistics(0, Duration.ZERO, 0);
  private long renewedNanos;

  TableQueue(Binding first, LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    binding = first;
    name = first.rule().name();
    renewedNanos = nanoTime.getAsLong();
    setAsides = new ThrottledLog(nanoTime, "queue " + name + " set an item aside");
    table = new QueueTable(name, () -> binding, setAsides);
    shared =
        new DeliveryWorker.Shared(
            table,
            () -> binding,
            work,
            room,
            new ThrottledLog(nanoTime, "queue " + name + " is held up"),
            new ThrottledLog(nanoTime, "a handler of queue " + name + " failed"));
    groupCommit = new GroupCommit(name, table, work);
    poller = new Worker("governor-poller-" + name, TableQueue.class.getClassLoader(), this::poll);
    poller.start();
  }

  @Override
  public void put(String payload, Duration delay) throws InterruptedException {
    putEach(List.of(new PendingItem(payload, delay)));
  }

  @Override
  public void putAll(Collection<String> payloads) throws InterruptedException {
    putEach(payloads.stream().map(payload -> new PendingItem(payload, Duration.ZERO)).toList());
  }

  private void putEach(List<PendingItem> items) throws InterruptedException {
    List<PendingItem> rest = items;
    while (true) {
      long mark = room.mark();
      requireInForce();
      rest = rest.subList(groupCommit.add(rest), rest.size());
      if (rest.isEmpty()) {
        return;
      }
      room.awaitAfter(mark);
    }
  }

  @Override
  public boolean offer(String payload, Duration delay) {
    requireInForce();
    try {
      return groupCommit.add(List.of(new PendingItem(payload, delay))) == 1;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QueueException(name, "interrupted while waiting for the commit", e);
    }
  }

  @Override
  public synchronized Subscription consume(BatchHandler<Item> handler) {
    requireInForce();
    var worker = new DeliveryWorker("governor-handler-" + name, shared, handler);
    workers.add(worker);
    worker.start();
    return () -> {
      worker.stop();
      worker.awaitEnd();
      workers.remove(worker);
    };
  }

  @Override
  public List<SetAsideItem> setAside(int most) {
    requireBatch(most, 1);
    return table.listSetAside(most);
  }

  @Override
  public int retry(Collection<String> ids) {
    requireBatch(ids.size(), 0);
    int found = table.retry(ids);
    work.raise();
    return found;
  }

  @Override
  public int drop(Collection<String> ids) {
    requireBatch(ids.size(), 0);
    int found = table.drop(ids);
    room.raise();
    return found;
  }

  @Override
  public QueueStatistics statistics() {
    requireInForce();
    return table.snapshot().statistics();
  }

  /** For the meters, which must not wait for the database. */
  QueueStatistics lastSeen() {
    return lastSeen;
  }

  Binding binding() {
    return binding;
  }

  synchronized void rebind(Binding next) {
    String database = binding.rule().database();
    boolean leaves = !next.inForce() || !next.rule().database().equals(database);
    long items = lastSeen.depth() + lastSeen.setAside();
    if (binding.inForce() && leaves && items > 0) {
      LoggerFactory.getLogger(TableQueue.class)
          .info("queue {} leaves its items (about {}) in database {}", name, items, database);
    }
    binding = next;
    work.raise();
    room.raise();
  }

  /** Lets the batches in progress end. Until then, their handlers can still put. */
  void stopDelivery() {
    workers.forEach(DeliveryWorker::stop);
    workers.forEach(DeliveryWorker::awaitEnd);
    workers.clear();
  }

  void close() {
    rebind(binding.withdrawn());
    stopDelivery();
    groupCommit.close();
    closed.countDown();
    poller.awaitEnd();
  }

  private void poll() {
    try {
      do {
        try {
          setAsides.catchUp();
          renewLeases();
          snapshot();
        } catch (RuntimeException | Error e) {
          shared.databaseFailures().add(e);
        }
      } while (!closed.await(POLL_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void renewLeases() {
    long now = nanoTime.getAsLong();
    if (now - renewedNanos >= binding.rule().lease().toNanos() / 4 && !held().isEmpty()) {
      table.renew(this::held);
      renewedNanos = now;
    }
  }

  private List<Item> held() {
    return workers.stream().flatMap(worker -> worker.held().stream()).toList();
  }

  private void snapshot() {
    if (!binding.inForce()) {
      return;
    }
    Snapshot snapshot = table.snapshot();
    lastSeen = snapshot.statistics();
    if (snapshot.anyDue()) {
      work.raise();
    }
    if (lastSeen.depth() + lastSeen.setAside() < binding.rule().capacity()) {
      room.raise();
    }
  }

  private void requireBatch(int size, int least) {
    requireInForce();
    if (size < least || size > QueueRule.LARGEST_BATCH) {
      throw new IllegalArgumentException(
          "expected from %d to %d items, not %d".formatted(least, QueueRule.LARGEST_BATCH, size));
    }
  }

  private void requireInForce() {
    if (!binding.inForce()) {
      throw new QueueException(name, "Governor has stopped, or the conf no longer has it", null);
    }
  }
}
