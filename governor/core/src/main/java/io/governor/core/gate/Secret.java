package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Setting;
import java.security.SecureRandom;

/** The key that signs challenges and passes. It cannot be read back or printed. Thread-safe. */
public final class Secret {
  private static final int SHORTEST = 32;
  private static final int FEWEST_DISTINCT = 8;

  private final Hmac hmac;

  private Secret(byte[] key) {
    hmac = new Hmac(key);
  }

  /** Refuses a weak secret: anyone who holds one token can try guesses at it in private. */
  public static Secret read(Setting setting) {
    String text = setting.text().strip();
    boolean repeats = (text + text).indexOf(text, 1) < Math.min(text.length(), SHORTEST / 2);
    if (text.length() < SHORTEST || text.chars().distinct().count() < FEWEST_DISTINCT || repeats) {
      throw setting.mistake(
          "too weak: give at least %d random characters, as from `openssl rand -base64 32`"
              .formatted(SHORTEST));
    }
    return new Secret(text.getBytes(UTF_8));
  }

  public static Secret random(SecureRandom random) {
    var key = new byte[SHORTEST];
    random.nextBytes(key);
    return new Secret(key);
  }

  Hmac hmac() {
    return hmac;
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
