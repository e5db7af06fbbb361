package io.governor.redis;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** One call of a function in the script, and its answer to come. It is sent once at most. */
final class Call {
  /** Every call is padded to this many, so that the script unpacks them all alike. */
  private static final int NUMBERS = 9;

  private final String key;
  private final byte[] packed;
  private final CompletableFuture<Answer> answer = new CompletableFuture<>();

  Call(String function, String key, double... numbers) {
    this.key = key;
    var buffer = ByteBuffer.allocate(function.length() + 1 + NUMBERS * Double.BYTES);
    buffer.order(LITTLE_ENDIAN).put(function.getBytes(US_ASCII)).put((byte) 0);
    for (double number : numbers) {
      buffer.putDouble(number);
    }
    packed = buffer.array();
  }

  /** The script's unit of time. Rounded up, so that a window is never short. */
  static double micros(long nanos) {
    return (double) -Math.floorDiv(-nanos, 1000);
  }

  String key() {
    return key;
  }

  byte[] packed() {
    return packed;
  }

  CompletableFuture<Answer> answer() {
    return answer;
  }
}
