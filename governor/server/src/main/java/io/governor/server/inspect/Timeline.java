package io.governor.server.inspect;

import static java.util.Comparator.comparingInt;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.server.inspect.LogParser.LoggedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;

/**
 * Puts a log's requests on a clock that only goes forward.
 *
 * <p>A log is not quite in order: Tomcat writes a line when a request ends, with the time that it
 * began. So the latest lines are held back and sorted. And many logs tell only the second. Taken
 * literally, a second's requests would be one burst, so they are spread evenly over it.
 */
final class Timeline {
  /** This holds some 30,000 lines of usual length. */
  private static final long MOST_HELD_BYTES = 16 << 20;

  private static final int BYTES_BESIDE_TEXT = 400;
  private static final long MOST_SECONDS_LATE = MINUTES.toSeconds(5);

  private final TreeMap<Long, List<LoggedRequest>> held = new TreeMap<>();
  private final ObjLongConsumer<LoggedRequest> player;
  private long heldBytes;
  private boolean started;
  private long firstSecond;
  private long lastSecond;
  private long nanos;
  private long playedLate;
  private long leftOut;

  /** The player is given each request with the clock's reading, which rises every time. */
  Timeline(ObjLongConsumer<LoggedRequest> player) {
    this.player = player;
  }

  void add(LoggedRequest logged) {
    long second = logged.time().second();
    if (started && second < lastSecond - MOST_SECONDS_LATE) {
      leftOut++;
      return;
    }
    if (started && second < lastSecond) {
      playedLate++;
      second = lastSecond;
    }
    held.computeIfAbsent(second, first -> new ArrayList<>()).add(logged);
    heldBytes += bytes(logged);
    while (heldBytes > MOST_HELD_BYTES) {
      playEarliest();
    }
  }

  /** Plays what is still held back. */
  void finish() {
    while (!held.isEmpty()) {
      playEarliest();
    }
  }

  /** The requests that came after later ones had been played, and so were played at their time. */
  long playedLate() {
    return playedLate;
  }

  /** The requests that lay too far behind even for that. */
  long leftOut() {
    return leftOut;
  }

  long firstSecond() {
    return firstSecond;
  }

  long lastSecond() {
    return lastSecond;
  }

  private void playEarliest() {
    Map.Entry<Long, List<LoggedRequest>> earliest = held.pollFirstEntry();
    if (!started) {
      started = true;
      firstSecond = earliest.getKey();
    }
    lastSecond = earliest.getKey();
    long secondBeganAt = SECONDS.toNanos(lastSecond - firstSecond);
    List<LoggedRequest> requests = earliest.getValue();
    requests.sort(comparingInt(logged -> logged.time().nano()));
    boolean exact = requests.get(requests.size() - 1).time().nano() > 0;
    for (int i = 0; i < requests.size(); i++) {
      long fraction = exact ? requests.get(i).time().nano() : SECONDS.toNanos(i) / requests.size();
      nanos = Math.max(nanos + 1, 1 + secondBeganAt + fraction);
      heldBytes -= bytes(requests.get(i));
      player.accept(requests.get(i), nanos);
    }
  }

  private static int bytes(LoggedRequest logged) {
    return logged.length() + BYTES_BESIDE_TEXT;
  }
}
