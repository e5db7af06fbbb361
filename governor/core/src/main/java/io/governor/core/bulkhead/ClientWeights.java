package io.governor.core.bulkhead;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.client.Address;
import io.governor.core.client.Client;

/**
 * Sorts clients by how much they have sent lately, against what is typical of the traffic.
 *
 * <p>Counts lie in a count-min sketch (Cormode and Muthukrishnan, 2005) of fixed size, under a
 * secret seed, and halve every two seconds. A client's weight is the product of its account's and
 * its address's counts: invented accounts do not hide a busy address, and a busy address does not
 * hide who behind it is busy. Classes are relative, so that a surge of equals stays one class.
 */
final class ClientWeights {
  static final int CLASSES = 4;
  static final int TYPICAL = 2;

  private static final long HALF_LIFE_NANOS = 2_000_000_000L;
  private static final int COUNTERS = 1 << 16;

  /** A class spans a 16-fold range of counts: that is 256-fold in the product of two. */
  private static final double CLASS_WIDTH = Math.log(256);

  private final char[] counts = new char[COUNTERS];
  private final Hasher64 hasher;
  private long halvedAt;
  private double typicalLog;

  ClientWeights(long seed, long now) {
    hasher = Hashing.komihash5_0(seed);
    halvedAt = now;
  }

  /** Counts one request, and returns its client's class. The lightest class is 0. */
  int classify(Client client, long now) {
    decay(now);
    Address subscriber = client.address().subscriber();
    double byAddress = count(hasher.hashLongLongToLong(subscriber.high(), subscriber.low()));
    String account = client.account();
    double byAccount = account == null ? byAddress : count(hasher.hashCharsToLong(account));
    double log = Math.log(byAddress * byAccount);
    typicalLog += (log - typicalLog) / 64;
    long offset = Math.round((log - typicalLog) / CLASS_WIDTH);
    return (int) Math.max(0, Math.min(CLASSES - 1, TYPICAL + offset));
  }

  /** Raises only the counters that hold the estimate, which keeps collisions from adding up. */
  private int count(long hash) {
    int first = (int) hash & (COUNTERS - 1);
    int second = (int) (hash >>> 32) & (COUNTERS - 1);
    int count = Math.min(Character.MAX_VALUE, Math.min(counts[first], counts[second]) + 1);
    counts[first] = (char) Math.max(counts[first], count);
    counts[second] = (char) Math.max(counts[second], count);
    return count;
  }

  private void decay(long now) {
    long halvings = (now - halvedAt) / HALF_LIFE_NANOS;
    if (halvings > 0) {
      int shift = (int) Math.min(Character.SIZE, halvings);
      for (int i = 0; i < COUNTERS; i++) {
        counts[i] = (char) (counts[i] >> shift);
      }
      typicalLog = Math.max(0, typicalLog - shift * Math.log(4));
      halvedAt = now;
    }
  }
}
