package io.governor.queue.table;

import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Version 7 UUIDs (RFC 9562) that sort in the order they were made. Unlike a sequence, they do not
 * repeat when a database is restored or replaced, which would make a receiver drop new items as
 * duplicates. Not thread-safe.
 */
final class ItemIds {
  private static final int COUNTER_BITS = 12;
  private static final long VERSION = 7L << COUNTER_BITS;
  private static final Pattern FORM = Pattern.compile("[0-9a-f-]{36}");

  private long stamp;

  /**
   * Malformed ids are filtered out, since some would make a database throw instead of finding
   * nothing.
   */
  static boolean isWellFormed(String id) {
    return FORM.matcher(id).matches();
  }

  String next(long nowMillis) {
    stamp = Math.max(stamp + 1, nowMillis << COUNTER_BITS);
    long high = ((stamp >> COUNTER_BITS) << 16) | VERSION | (stamp & ((1 << COUNTER_BITS) - 1));
    return new UUID(high, UUID.randomUUID().getLeastSignificantBits()).toString();
  }
}
