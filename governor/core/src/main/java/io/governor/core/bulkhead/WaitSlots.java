package io.governor.core.bulkhead;

import java.util.HashMap;
import java.util.Map;

/**
 * The one cap on waiting requests, whatever they wait for. A parked request costs heap and a
 * blocked one a thread, so when the room is full a request is refused instead. Thread-safe.
 *
 * <p>No line may take the last places: it may grow only while it is shorter than a multiple of the
 * places that are free (Choudhury and Hahne, "Dynamic Queue Length Thresholds", 1998).
 */
public final class WaitSlots {
  /** So one line alone gets 16 places in 17. */
  private static final int LENGTH_PER_FREE_PLACE = 16;

  /** The length of each line that is not empty. */
  private final Map<Object, Integer> lines = new HashMap<>();

  private int taken;
  private int places;

  public WaitSlots(int places) {
    this.places = places;
  }

  /** Takes a place in a line, which is named by what its requests wait for. */
  public synchronized boolean tryEnter(Object line) {
    int length = lines.getOrDefault(line, 0);
    if (length >= (long) LENGTH_PER_FREE_PLACE * (places - taken)) {
      return false;
    }
    lines.put(line, length + 1);
    taken++;
    return true;
  }

  public synchronized void leave(Object line) {
    lines.computeIfPresent(line, (same, length) -> length == 1 ? null : length - 1);
    taken--;
  }

  /** Those who wait already keep their places. */
  public synchronized void resize(int places) {
    this.places = places;
  }

  public synchronized int places() {
    return places;
  }

  public synchronized int taken() {
    return taken;
  }
}
