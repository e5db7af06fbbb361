package io.governor.queue.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.queue.DurableQueue;
import java.time.Duration;

/** An item on its way into the table. It is checked first, so it cannot fail a shared commit. */
final class PendingItem {
  private static final Duration LONGEST_DELAY = Duration.ofDays(3_653);

  final byte[] payload;
  final long delayMillis;

  /** Set by the batcher's thread, and read once the batch's future has completed. */
  boolean accepted;

  PendingItem(String text, Duration delay) {
    payload = text.getBytes(UTF_8);
    if (payload.length > DurableQueue.LARGEST_PAYLOAD_BYTES) {
      throw new IllegalArgumentException(
          "a payload has at most %d bytes, and this one has %d"
              .formatted(DurableQueue.LARGEST_PAYLOAD_BYTES, payload.length));
    }
    if (!new String(payload, UTF_8).equals(text)) {
      throw new IllegalArgumentException(
          "the payload has half a surrogate pair, which UTF-8 lacks");
    }
    if (delay.compareTo(LONGEST_DELAY) > 0) {
      throw new IllegalArgumentException("a delay is at most ten years, not " + delay);
    }
    delayMillis = delay.isNegative() ? 0 : delay.plusNanos(999_999).toMillis();
  }
}
