package io.governor.core.limit;

import java.util.Arrays;
import java.util.concurrent.locks.StampedLock;
import java.util.function.ToLongFunction;

/**
 * Balances by the hash of their key, in one flat array with linear probing. Thread-safe: a caller
 * starts a visit, reads, and ends the visit, which tells whether what it read still holds.
 *
 * <p>Nothing is ever removed in place. When the array is four fifths full it is rebuilt without the
 * keys that owe nothing, at a size to suit the rest, so it grows and shrinks by the same step. If
 * the rest would not fit the bytes allowed, those that owe least go too: a sixteenth of the table
 * at a time, so that a flood of new keys costs a constant time for each.
 */
final class BalanceTable {
  /** A slot is the id, the stamp and the amount used. An id of 0 marks it as empty. */
  private static final int SLOT = 3;

  private static final int FEWEST_SLOTS = 4;
  private static final int SAMPLED_SLOTS = 512;

  private final StampedLock lock = new StampedLock();
  private long[] slots = new long[FEWEST_SLOTS * SLOT];
  private int size;

  /** What the table needs to know when it runs out of room. */
  interface Housekeeping {
    long mostBytes();

    /** Tells how much each balance owes now. */
    ToLongFunction<Balance> debts();
  }

  /** Starts a visit that takes no lock, and that fails if the table changes meanwhile. */
  long peek() {
    return lock.tryOptimisticRead();
  }

  /** Starts a visit that cannot fail. */
  long lock() {
    return lock.writeLock();
  }

  /** The balance of an id, which is not 0. It may be half written unless the visit succeeds. */
  Balance get(long id) {
    long[] array = slots;
    return balanceAt(array, find(array, id));
  }

  /** Ends a visit with no change. False if it has failed. */
  boolean leave(long visit) {
    return lock.tryConvertToOptimisticRead(visit) != 0;
  }

  /** Ends a visit by storing a balance. False, with nothing stored, if it has failed. */
  boolean put(long visit, long id, long stamp, double used, Housekeeping housekeeping) {
    long held = lock.tryConvertToWriteLock(visit);
    if (held == 0) {
      return false;
    }
    try {
      int at = find(slots, id);
      if (slots[at] == 0) {
        if (size >= mostKeys(slots.length / SLOT)) {
          rebuild(housekeeping);
          at = find(slots, id);
        }
        size++;
      }
      slots[at] = id;
      slots[at + 1] = stamp;
      slots[at + 2] = Double.doubleToRawLongBits(used);
      return true;
    } finally {
      lock.unlockWrite(held);
    }
  }

  /** How many keys owe something. In a large table, the first slots stand for the rest. */
  long debtors(ToLongFunction<Balance> debts) {
    long held = lock.writeLock();
    try {
      long count = 0;
      int sampled = Math.min(slots.length, SAMPLED_SLOTS * SLOT);
      for (int at = 0; at < sampled; at += SLOT) {
        count += debtAt(at, debts) > 0 ? 1 : 0;
      }
      return count * slots.length / sampled;
    } finally {
      lock.unlockWrite(held);
    }
  }

  private void rebuild(Housekeeping housekeeping) {
    ToLongFunction<Balance> debts = housekeeping.debts();
    long[] owed = new long[slots.length / SLOT];
    int debtors = 0;
    for (int slot = 0; slot < owed.length; slot++) {
      owed[slot] = debtAt(slot * SLOT, debts);
      debtors += owed[slot] > 0 ? 1 : 0;
    }
    int mostSlots = (int) Math.max(FEWEST_SLOTS, housekeeping.mostBytes() / (SLOT * Long.BYTES));
    int room = mostKeys(mostSlots) - Math.max(1, mostSlots / 20);
    int kept = Math.min(debtors, room);
    long least = 1;
    int tiesKept = kept;
    if (kept < debtors) {
      long[] sorted = owed.clone();
      Arrays.sort(sorted);
      least = sorted[sorted.length - kept];
      for (int i = sorted.length - 1; sorted[i] > least; i--) {
        tiesKept--;
      }
    }
    long[] rebuilt = new long[Math.min(mostSlots, FEWEST_SLOTS + kept * 7 / 4) * SLOT];
    for (int slot = 0; slot < owed.length; slot++) {
      if (owed[slot] > least || (owed[slot] == least && tiesKept-- > 0)) {
        System.arraycopy(slots, slot * SLOT, rebuilt, find(rebuilt, slots[slot * SLOT]), SLOT);
      }
    }
    slots = rebuilt;
    size = kept;
  }

  private long debtAt(int at, ToLongFunction<Balance> debts) {
    return slots[at] == 0 ? 0 : debts.applyAsLong(balanceAt(slots, at));
  }

  private static int mostKeys(int slotCount) {
    return slotCount * 4 / 5;
  }

  private static Balance balanceAt(long[] array, int at) {
    boolean empty = array[at] == 0;
    return new Balance(
        empty ? Balance.NONE.stamp() : array[at + 1], Double.longBitsToDouble(array[at + 2]));
  }

  /** Where the id is, or else where it would go. Some slot is always empty, so this ends. */
  private static int find(long[] array, long id) {
    int at = (int) (((id >>> 32) * (array.length / SLOT)) >>> 32) * SLOT;
    while (array[at] != id && array[at] != 0) {
      at = at + SLOT == array.length ? 0 : at + SLOT;
    }
    return at;
  }
}
