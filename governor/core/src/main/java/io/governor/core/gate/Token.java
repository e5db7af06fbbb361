package io.governor.core.gate;

import java.time.Instant;

/**
 * A challenge or pass that is known to be Governor's own.
 *
 * @param range how many numbers a proof of work hides its answer among; otherwise 0
 */
record Token(String text, long issuedMillis, long expiresMillis, int range) {
  private static final int ID_LENGTH = 24;

  /** The end of the signature, which no two tokens share. */
  String id() {
    return text.substring(text.length() - ID_LENGTH);
  }

  Instant issued() {
    return Instant.ofEpochMilli(issuedMillis);
  }

  Instant expires() {
    return Instant.ofEpochMilli(expiresMillis);
  }
}
