package io.governor.core.gate;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * HMAC-SHA-256 under one key (RFC 2104). Thread-safe.
 *
 * <p>The JDK's {@code Mac} hashes the key's two padded blocks anew for every message, which is much
 * of the work for one as short as a token. Here they are hashed once, and the states are copied.
 */
final class Hmac {
  private static final int BLOCK_BYTES = 64;

  private final MessageDigest inner;
  private final MessageDigest outer;

  Hmac(byte[] key) {
    byte[] fitting = key.length > BLOCK_BYTES ? sha256().digest(key) : key;
    inner = begunWith(fitting, 0x36);
    outer = begunWith(fitting, 0x5c);
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime lacks SHA-256", e);
    }
  }

  /** Signs the first bytes of one array, followed by all of another. */
  byte[] sign(byte[] head, int headLength, byte[] tail) {
    MessageDigest message = copyOf(inner);
    message.update(head, 0, headLength);
    return copyOf(outer).digest(message.digest(tail));
  }

  private static MessageDigest begunWith(byte[] key, int pad) {
    byte[] block = Arrays.copyOf(key, BLOCK_BYTES);
    for (int i = 0; i < BLOCK_BYTES; i++) {
      block[i] = (byte) (block[i] ^ pad);
    }
    MessageDigest digest = sha256();
    digest.update(block);
    return digest;
  }

  private static MessageDigest copyOf(MessageDigest digest) {
    try {
      return (MessageDigest) digest.clone();
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(digest.getProvider() + " cannot copy a SHA-256 state", e);
    }
  }
}
