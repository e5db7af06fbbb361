package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Estimates who is in line, from a sample of those who keep asking. Thread-safe.
 *
 * <p>Everybody near the front is in the sample, so their places are exact. Twice as far back, every
 * second visitor stands for two, and so on. A million waiters thus take under ten thousand entries.
 * Asking again only renews one's entry, and an entry goes when its visitor is overdue.
 *
 * <p>A client that has not come back yet may be a crawler that never will. Such clients count in
 * the proportion in which they have lately come back.
 */
final class Line {
  /** About this many at the front are all in the sample. */
  private static final int EXACT = 512;

  /** Past this many entries no more are made, and the line seems shorter than it is. */
  private static final int MOST_ENTRIES = 1 << 15;

  /** So few new clients are all believed, unless others have failed to come back. */
  private static final int FEW = 16;

  /** A visitor is overdue after a quarter more than it was told to wait, and then this long. */
  private static final long GRACE_NANOS = MILLISECONDS.toNanos(1500);

  private record Entry(int weight, boolean hasReturned, long expectedAt, long overdueAt) {}

  /**
   * The line at one moment. Each array of counts has one more element than there are places.
   *
   * @param all how many wait ahead of each place
   * @param soon how many of those are about to ask again
   * @param notDue how many of those have been told to ask again at a time that is still ahead
   * @param leaving the part of the line that gives up in a second
   * @param hasNoShows whether several new clients have lately failed to come back
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record View(
      long[] places,
      double[] all,
      double[] soon,
      double[] notDue,
      double leaving,
      boolean hasNoShows) {
    static final View EMPTY =
        new View(new long[0], new double[1], new double[1], new double[1], 0, false);

    int indexOf(long place) {
      int found = Arrays.binarySearch(places, place);
      return found < 0 ? -found - 1 : found;
    }

    double length() {
      return all[places.length];
    }

    /**
     * This node's part of those who are ahead of a place. A visitor stays in the line of each node
     * that it has asked until it is overdue there, but only at the last one is it not due yet.
     */
    double ownPart(int index, int nodes) {
      return Math.max(all[index] / nodes, notDue[index]);
    }

    /** How long it takes for so many to be gone, if some get in at this rate and others leave. */
    double secondsFor(double count, double perSecond) {
      return leaving > 0 ? Math.log1p(leaving * count / perSecond) / leaving : count / perSecond;
    }
  }

  private final TreeMap<Long, Entry> entries = new TreeMap<>();
  private volatile View view = View.EMPTY;
  private volatile double newClients;

  // Sums that fade. Behind a balancer a visitor who is overdue here turns up at another node, and
  // the other way round. So those who turn up without an entry are set against those who went.
  private double newlyDue;
  private double newlyReturned;
  private double left;
  private double waitedSeconds;

  View view() {
    return view;
  }

  /** The visitor has asked, with so many ahead, and is told to ask again after that long. */
  void note(Visitor.Waiting visitor, boolean isNew, double ahead, long pauseNanos, long now) {
    int weight = weightAt(isNew ? Math.max(ahead, newClients) : ahead);
    if ((visitor.id() & (weight - 1)) == 0) {
      long expectedAt = now + pauseNanos;
      var entry = new Entry(weight, !isNew, expectedAt, expectedAt + pauseNanos / 4 + GRACE_NANOS);
      synchronized (this) {
        Entry old =
            entries.size() < MOST_ENTRIES
                ? entries.put(visitor.place(), entry)
                : entries.replace(visitor.place(), entry);
        if (!isNew) {
          countReturn(visitor, old, weight);
        }
        if (entries.size() <= FEW) {
          survey(now);
        }
      }
    }
  }

  /** The visitor is done with this place, at which it had so many ahead. */
  synchronized void remove(Visitor.Waiting visitor, double ahead, long now) {
    int weight = weightAt(ahead);
    countReturn(
        visitor, entries.remove(visitor.place()), (visitor.id() & (weight - 1)) == 0 ? weight : 0);
    if (entries.size() <= FEW) {
      survey(now);
    }
  }

  /** Drops those who are overdue, and makes a new view. Its rates follow about that much time. */
  synchronized void tick(double elapsedSeconds, double memorySeconds, long now) {
    double kept = entries.isEmpty() ? 1 : Math.exp(-elapsedSeconds / memorySeconds);
    newlyDue *= kept;
    newlyReturned *= kept;
    left *= kept;
    waitedSeconds = waitedSeconds * kept + view.length() * elapsedSeconds;
    for (var each = entries.values().iterator(); each.hasNext(); ) {
      Entry entry = each.next();
      if (entry.overdueAt < now) {
        countOut(entry);
        each.remove();
      }
    }
    survey(now);
  }

  private static int weightAt(double ahead) {
    return Integer.highestOneBit(1 + (int) (ahead / EXACT));
  }

  private void countReturn(Visitor.Waiting visitor, @Nullable Entry old, int weight) {
    if (old != null) {
      countOut(old);
    }
    if (visitor.hasReturned()) {
      left -= weight;
    } else {
      newlyReturned += weight;
    }
  }

  private void countOut(Entry entry) {
    if (entry.hasReturned) {
      left += entry.weight;
    } else {
      newlyDue += entry.weight;
    }
  }

  private void survey(long now) {
    double unproven = 0;
    double late = 0;
    for (Entry entry : entries.values()) {
      unproven += entry.hasReturned ? 0 : entry.weight;
      late += entry.hasReturned || entry.expectedAt > now ? 0 : entry.weight;
    }
    newClients = unproven;
    double onTrust = FEW / (unproven + 1) / (1 + Math.max(0, newlyDue - newlyReturned));
    double believed = Math.min(1, Math.max(newlyReturned / (newlyDue + late + 1), onTrust));
    var places = new long[entries.size()];
    var all = new double[places.length + 1];
    var soon = new double[places.length + 1];
    var notDue = new double[places.length + 1];
    int i = 0;
    for (var placed : entries.entrySet()) {
      Entry entry = placed.getValue();
      double count = entry.weight * (entry.hasReturned ? 1 : believed);
      places[i] = placed.getKey();
      all[i + 1] = all[i] + count;
      soon[i + 1] = soon[i] + (entry.expectedAt - now < GRACE_NANOS ? count : 0);
      notDue[i + 1] = notDue[i] + (entry.expectedAt > now ? count : 0);
      i++;
    }
    double leaving = Math.max(0, left - FEW) / (waitedSeconds + 1);
    boolean hasNoShows = newlyDue + late - newlyReturned >= FEW / 2.0;
    view = new View(places, all, soon, notDue, leaving, hasNoShows);
  }
}
