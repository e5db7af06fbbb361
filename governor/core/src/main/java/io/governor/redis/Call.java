package io.governor.redis;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** One call of a function in the script, and its answer to come. It is sent once at most. */
final class Call {
  /** Every call is padded to this many, so that the script unpacks them all alike. */
  private static final int NUMBERS = 9;

  /** A charge's numbers start with its cost, its longest wait, the capacity and the period. */
  private static final int TERMS = 4;

  private final String function;
  private final String key;
  private final double[] numbers;
  private final boolean addsUp;
  private final CompletableFuture<Answer> answer = new CompletableFuture<>();

  Call(String function, String key, double... numbers) {
    this(function, key, /* addsUp= */ false, numbers);
  }

  /**
   * Makes a charge.
   *
   * @param addsUp whether several are all admitted at once if the sum of their costs is
   */
  Call(String function, String key, boolean addsUp, double... numbers) {
    this.function = function;
    this.key = key;
    this.addsUp = addsUp;
    this.numbers = numbers;
  }

  /** The script's unit of time. Rounded up, so that a window is never short. */
  static double micros(long nanos) {
    return (double) -Math.floorDiv(-nanos, 1000);
  }

  String key() {
    return key;
  }

  long cost() {
    return (long) numbers[0];
  }

  /** Whether this call and another with its key can go as one. */
  boolean addsUpWith(Call other) {
    return addsUp
        && other.addsUp
        && function.equals(other.function)
        && Arrays.equals(numbers, 0, TERMS, other.numbers, 0, TERMS);
  }

  /** For the script: this call, standing for so many. */
  byte[] packed(int times) {
    var buffer = ByteBuffer.allocate(function.length() + 1 + (1 + NUMBERS) * Double.BYTES);
    buffer.order(LITTLE_ENDIAN).put(function.getBytes(US_ASCII)).put((byte) 0).putDouble(times);
    for (double number : numbers) {
      buffer.putDouble(number);
    }
    return buffer.array();
  }

  CompletableFuture<Answer> answer() {
    return answer;
  }
}
