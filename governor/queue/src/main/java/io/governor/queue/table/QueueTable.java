package io.governor.queue.table;

import static io.governor.queue.table.Transaction.NEVER;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.queue.Item;
import io.governor.queue.SetAsideItem;
import io.governor.queue.table.Transaction.Locked;
import io.governor.queue.table.Transaction.Snapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One queue's rows in {@code governor_items}. Thread-safe.
 *
 * <p>An item's {@code ready_millis} is when it first fell due, and {@code due_millis} is when it
 * may next be claimed: after its delay, its back-off, or the lease of whoever has claimed it. A
 * claim raises {@code attempts}, so a node that has lost its lease can tell that another has
 * claimed the item.
 */
final class QueueTable {
  private static final String DELETE = "DELETE FROM governor_items";
  private static final String SET = "UPDATE governor_items SET ";
  private static final String NO_RETURN = "the node stopped before its handler returned";

  private record Due(Item item, long sinceMillis) {}

  private record ItemState(String queue, String id, int attempts, boolean setAside) {}

  @FunctionalInterface
  private interface Change {
    void apply(Transaction transaction, long nowMillis, List<Item> items) throws SQLException;
  }

  private final Supplier<Binding> binding;
  private final ThrottledLog setAsides;
  private final Transactions transactions;
  private final ItemIds newIds = new ItemIds();

  /**
   * Where a claim starts to look, used only inside a transaction. PostgreSQL keeps delivered items
   * in its indexes until a vacuum, so a claim that began at the start would slow down as a backlog
   * drains. Each snapshot sets this anew, so items that have fallen due before this time are still
   * found.
   */
  private long scanFromMillis;

  QueueTable(String queue, Supplier<Binding> binding, ThrottledLog setAsides) {
    this.binding = binding;
    this.setAsides = setAsides;
    transactions = new Transactions(queue, () -> binding.get().database());
  }

  /** Adds as many as fit, from the first on, and tells how many those were. */
  int add(List<PendingItem> pending) {
    return transactions.runDurably(
        t -> {
          Locked head = t.lock();
          long now = head.nowMillis();
          int fit = (int) Math.min(pending.size(), Math.max(0, rule().capacity() - head.items()));
          t.updateEach(
              "INSERT INTO governor_items (id, queue, ready_millis, due_millis, attempts, payload) VALUES (?, ?, ?, ?, 0, ?)",
              pending.subList(0, fit),
              item -> {
                long due = now + item.delayMillis;
                return List.of(newIds.next(now), t.queue(), due, due, item.payload);
              });
          t.count(fit, 0);
          return fit;
        });
  }

  /** Leases the next batch: new items together, and one that has been tried before by itself. */
  List<Item> claim() {
    var spent = new ArrayList<Item>();
    List<Item> claimed =
        transactions.run(
            t -> {
              long now = t.lock().nowMillis();
              List<Item> due = due(t, now);
              while (!due.isEmpty() && due.get(0).attempt() > rule().attempts()) {
                setAside(t, due.subList(0, 1), NO_RETURN);
                spent.add(due.get(0));
                due = due(t, now);
              }
              int fresh = (int) due.stream().takeWhile(item -> item.attempt() == 1).count();
              List<Item> batch =
                  List.copyOf(due.subList(0, due.isEmpty() ? 0 : Math.max(1, fresh)));
              t.updateItems(
                  SET + "attempts = attempts + 1, due_millis = ?", ids(batch), leaseEnd(now));
              return batch;
            });
    reportSetAside(spent, NO_RETURN);
    return claimed;
  }

  /**
   * Extends leases. The items are asked for only once it is this transaction's turn: one that was
   * settled while it waited would have its back-off overwritten.
   */
  void renew(Supplier<List<Item>> held) {
    change(
        held, (t, now, items) -> t.updateItems(SET + "due_millis = ?", ids(items), leaseEnd(now)));
  }

  void complete(List<Item> batch) {
    change(
        () -> batch,
        (t, now, items) -> {
          t.updateItems(DELETE, ids(items));
          t.count(-items.size(), 0);
        });
  }

  void fail(List<Item> batch, String failure) {
    var spent = new ArrayList<Item>();
    change(
        () -> batch,
        (t, now, items) -> {
          QueueRule rule = rule();
          items.stream().filter(item -> item.attempt() >= rule.attempts()).forEach(spent::add);
          setAside(t, spent, failure);
          t.updateEach(
              SET + "due_millis = ? WHERE id = ?",
              items.stream().filter(item -> item.attempt() < rule.attempts()).toList(),
              item -> List.of(now + rule.backOffAfter(item.attempt()).toMillis(), item.id()));
        });
    reportSetAside(spent, failure);
  }

  /** Gives back claimed items that no handler has seen, as if they had not been claimed. */
  void release(List<Item> batch) {
    change(
        () -> batch,
        (t, now, items) -> {
          t.updateItems(SET + "due_millis = ready_millis, attempts = attempts - 1", ids(items));
          scanFromMillis = 0;
        });
  }

  List<SetAsideItem> listSetAside(int most) {
    return transactions.run(
        t ->
            t.query(
                "SELECT id, payload, attempts, failure FROM governor_items WHERE queue = ? AND due_millis = ? ORDER BY queue, due_millis, id LIMIT ?",
                List.of(t.queue(), NEVER, most),
                row -> new SetAsideItem(item(row, 0), new String(row.getBytes(4), UTF_8))));
  }

  int retry(Collection<String> ids) {
    return transactions.runDurably(
        t -> {
          long now = t.lock().nowMillis();
          List<String> found = setAsideAmong(t, ids);
          t.updateItems(
              SET + "ready_millis = ?, due_millis = ?, attempts = 0, failure = NULL",
              found,
              now,
              now);
          t.count(found.size(), -found.size());
          return found.size();
        });
  }

  int drop(Collection<String> ids) {
    return transactions.runDurably(
        t -> {
          t.lock();
          List<String> found = setAsideAmong(t, ids);
          t.updateItems(DELETE, found);
          t.count(0, -found.size());
          return found.size();
        });
  }

  Snapshot snapshot() {
    return transactions.run(
        t -> {
          Snapshot snapshot = t.snapshot();
          scanFromMillis = snapshot.scanFromMillis();
          return snapshot;
        });
  }

  /** Applies a change to those of the items that nobody else has claimed in the meantime. */
  private void change(Supplier<List<Item>> claimed, Change change) {
    transactions.run(
        t -> {
          long now = t.lock().nowMillis();
          List<Item> items = claimed.get();
          Set<ItemState> states = states(t, ids(items));
          List<Item> ours =
              items.stream()
                  .filter(
                      item ->
                          states.contains(
                              new ItemState(t.queue(), item.id(), item.attempt(), false)))
                  .toList();
          change.apply(t, now, ours);
          return ours;
        });
  }

  private List<Item> due(Transaction t, long nowMillis) throws SQLException {
    List<Due> due =
        t.query(
            "SELECT id, payload, attempts, due_millis FROM governor_items WHERE queue = ? AND due_millis BETWEEN ? AND ? ORDER BY queue, due_millis, id LIMIT ?",
            List.of(t.queue(), scanFromMillis, nowMillis, rule().batch()),
            row -> new Due(item(row, 1), row.getLong(4)));
    scanFromMillis = due.isEmpty() ? nowMillis : due.get(0).sinceMillis();
    return due.stream().map(Due::item).toList();
  }

  private long leaseEnd(long nowMillis) {
    return nowMillis + rule().lease().toMillis();
  }

  /** Comes after the commit. It leaves out the payload, which may be private. */
  private void reportSetAside(List<Item> items, String failure) {
    items.forEach(item -> setAsides.add(item.id() + ", whose last attempt failed: " + failure));
  }

  private static void setAside(Transaction t, List<Item> items, String failure)
      throws SQLException {
    String update = SET + "ready_millis = ?, due_millis = ?, failure = ?";
    t.updateItems(update, ids(items), NEVER, NEVER, failure.getBytes(UTF_8));
    t.count(-items.size(), items.size());
  }

  private static List<String> setAsideAmong(Transaction t, Collection<String> ids)
      throws SQLException {
    return states(t, ids.stream().filter(ItemIds::isWellFormed).toList()).stream()
        .filter(state -> state.setAside() && state.queue().equals(t.queue()))
        .map(ItemState::id)
        .toList();
  }

  private static Set<ItemState> states(Transaction t, List<String> ids) throws SQLException {
    Sql.Row<ItemState> state =
        row ->
            new ItemState(
                row.getString(1), row.getString(2), row.getInt(3), row.getLong(4) == NEVER);
    return new HashSet<>(t.queryItems("queue, id, attempts, due_millis", ids, state));
  }

  private static List<String> ids(List<Item> items) {
    return items.stream().map(Item::id).toList();
  }

  private static Item item(ResultSet row, int newAttempts) throws SQLException {
    String payload = new String(row.getBytes(2), UTF_8);
    return new Item(row.getString(1), payload, row.getInt(3) + newAttempts);
  }

  private QueueRule rule() {
    return binding.get().rule();
  }
}
