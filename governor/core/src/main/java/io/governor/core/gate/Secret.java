package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Setting;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The key that signs challenges, passes and places. It cannot be read back or printed. Thread-safe.
 */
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

  /** Refuses a weak secret: anyone who holds one token can guess at it offline. */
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

  /** Decodes a base64url token of exactly this many bytes. Returns null for any other text. */
  public static byte @Nullable [] decode(String text, int bytes) {
    try {
      byte[] decoded = text.length() == bytes / 3 * 4 ? Base64.getUrlDecoder().decode(text) : null;
      return decoded != null && decoded.length == bytes ? decoded : null;
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }

  /** Signs a token's first bytes, together with a scope that says what it is good for. */
  public byte[] sign(byte[] token, int fields, String scope) {
    Mac mac = newMac();
    mac.update(token, 0, fields);
    return mac.doFinal(scope.getBytes(UTF_8));
  }

  /**
   * Whether the rest of the token equals the start of its signature. The comparison takes constant
   * time.
   */
  public boolean hasSigned(byte[] token, int fields, String scope) {
    byte[] signature = sign(token, fields, scope);
    int difference = 0;
    for (int i = fields; i < token.length; i++) {
      difference |= token[i] ^ signature[i - fields];
    }
    return difference == 0;
  }

  private Mac newMac() {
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
