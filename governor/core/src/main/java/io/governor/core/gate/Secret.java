package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Setting;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The key that signs challenges and passes. It cannot be read back or printed. Thread-safe. */
public final class Secret {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int SHORTEST = 32;
  private static final int FEWEST_DISTINCT = 8;

  /** Only ever copied, so that threads share it without a lock. */
  private final Mac keyed;

  private Secret(byte[] key) {
    try {
      keyed = Mac.getInstance(ALGORITHM);
      keyed.init(new SecretKeySpec(key, ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime lacks " + ALGORITHM, e);
    }
    keyed.update(new byte[0]); // Hashes the key's block now, and not in every copy.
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

  Mac newMac() {
    try {
      return (Mac) keyed.clone();
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(keyed.getProvider() + " cannot copy an HMAC", e);
    }
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
