package io.governor.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/** The names of keys in Redis. */
final class Keys {
  /** The number is the format of the values. The script names two keys of its own with it. */
  static final String PREFIX = "governor:1:";

  private static final int DIGEST_BYTES = 15;

  private Keys() {}

  /** A client's key is hashed: it may be a credential, and it may be long. Empty stays empty. */
  static String digest(String key) {
    if (key.isEmpty()) {
      return "";
    }
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
      return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hash, DIGEST_BYTES));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
