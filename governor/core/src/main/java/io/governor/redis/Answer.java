package io.governor.redis;

import io.governor.core.limit.Reservation;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/**
 * What the script answers to a call.
 *
 * @param mark what a refund needs to find this charge; for a heartbeat, how many keys Redis evicted
 * @param epoch changes whenever Redis may have lost data
 */
record Answer(
    boolean admitted, long waitNanos, long remaining, long resetNanos, double mark, double epoch) {
  static Answer read(ByteBuffer reply, double epoch) {
    return new Answer(
        reply.getDouble() == 1,
        Math.round(reply.getDouble()) * 1000,
        Math.round(reply.getDouble()),
        Math.round(reply.getDouble()) * 1000,
        reply.getDouble(),
        epoch);
  }

  /**
   * The answer for one of several calls that were charged as a sum. The cost is that of the calls
   * after it.
   */
  Answer before(long cost) {
    return new Answer(admitted, waitNanos, remaining + cost, resetNanos, mark, epoch);
  }

  Reservation reservation(long maxWaitNanos, LongConsumer settlement) {
    // The script was told the longest wait rounded up to a microsecond.
    return admitted
        ? Reservation.admit(Math.min(waitNanos, maxWaitNanos), remaining, resetNanos, settlement)
        : Reservation.refuse(waitNanos, remaining);
  }
}
