package io.governor.redis;

import io.governor.core.time.Ticker;

/**
 * When Redis last heard this node, which keeps a short sliding log exact when Redis fails.
 *
 * <p>Redis leaves unused the share of a node that it has not heard for {@link #SILENCE_NANOS}. One
 * window later, all that was admitted in that node's place has left the log, and the node may use
 * its share alone. When it is back, its heartbeat says when it last did so, and Redis goes on
 * leaving the share unused until that is a window ago.
 */
final class Liveness {
  /**
   * This is long enough for three missed heartbeats. It is short enough that a node which has lost
   * Redis can use its share less than a second after one window has passed.
   */
  static final long SILENCE_NANOS = 750_000_000;

  /** Covers the way of a heartbeat to its connection, and the error in reading Redis's clock. */
  private static final long MARGIN_NANOS = 50_000_000;

  private final Ticker ticker;
  private final double id;
  private long lastBeat;
  private long lastAlone;
  private int batchesAlone;

  Liveness(Ticker ticker, double id) {
    this.ticker = ticker;
    this.id = id;
    // The process before this one may have been heard, or alone, until a moment ago.
    lastBeat = ticker.nanos();
    lastAlone = lastBeat;
  }

  /** A heartbeat to send now. It may be heard even if no answer comes. */
  synchronized Call beat(boolean returning) {
    long now = ticker.nanos();
    // A request thread that has just found the pause over may be about to use the share.
    if (batchesAlone > 0 || (returning && now - lastBeat > SILENCE_NANOS)) {
      usedAlone(0);
    }
    lastBeat = now;
    return new Call("beat", Keys.PREFIX, id, Call.micros(now - lastAlone));
  }

  /** How long until this node may use its share of a window alone; 0 if it may now. */
  synchronized long pauseNanos(long windowNanos) {
    return Math.max(0, lastBeat - ticker.nanos() + SILENCE_NANOS + MARGIN_NANOS + windowNanos);
  }

  /**
   * Notes that this node has admitted a request without Redis, which will start after this delay.
   */
  synchronized void usedAlone(long delayNanos) {
    lastAlone += Math.max(0, ticker.nanos() + delayNanos - lastAlone);
  }

  synchronized void batchStartedAlone() {
    batchesAlone++;
  }

  synchronized void batchEndedAlone() {
    batchesAlone--;
    usedAlone(0);
  }
}
