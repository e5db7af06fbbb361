package io.governor.core.gate;

import io.governor.core.http.Request;
import io.governor.core.http.RequestPaths;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Issues and verifies tokens. Thread-safe.
 *
 * <p>A token is 42 bytes in base64url: when it was issued (8), how long it lives (4), its range
 * (4), a nonce (8), and 18 bytes of an HMAC over those and its scope. The length is a multiple of
 * three, so the text has no spare bits and each token has one spelling. The scope says what the
 * token is good for. It is not sent: the verifier builds it from the request.
 */
final class Tokens {
  private static final int FIELDS = 24;
  private static final int BYTES = 42;

  private final Secret secret;
  private final SecureRandom random;

  Tokens(Secret secret, SecureRandom random) {
    this.secret = secret;
    this.random = random;
  }

  static String challengeScope(GateRule gate, String holder) {
    return "c " + gate.name() + " " + holder;
  }

  static String cookieScope(String holder) {
    return "h " + holder;
  }

  /** Both the path and the holder may hold any character; the length tells where they meet. */
  static String passScope(GateRule gate, Request target, String holder) {
    String path = RequestPaths.withoutClosingSlash(target.path());
    return "p " + gate.name() + " " + target.method() + " " + path.length() + " " + path + holder;
  }

  Token issue(String scope, long nowMillis, Duration life, int range) {
    var bytes = ByteBuffer.allocate(BYTES);
    bytes.putLong(nowMillis).putInt((int) life.toMillis()).putInt(range).putLong(random.nextLong());
    bytes.put(secret.sign(bytes.array(), FIELDS, scope), 0, BYTES - FIELDS);
    return token(Base64.getUrlEncoder().encodeToString(bytes.array()), bytes.array());
  }

  /** The token, if this secret issued it for this scope and it has not expired. */
  @Nullable Token verify(String text, String scope, long nowMillis) {
    byte[] bytes = Secret.decode(text, BYTES);
    if (bytes == null) {
      return null;
    }
    Token token = token(text, bytes);
    return nowMillis < token.expiresMillis() && secret.hasSigned(bytes, FIELDS, scope)
        ? token
        : null;
  }

  /** A number below the bound that only the secret's holder can tell from the token. */
  int hiddenNumber(Token token, int bound) {
    byte[] bytes = Base64.getUrlDecoder().decode(token.text());
    return Math.floorMod(ByteBuffer.wrap(secret.sign(bytes, FIELDS, "answer")).getLong(), bound);
  }

  private static Token token(String text, byte[] bytes) {
    var fields = ByteBuffer.wrap(bytes);
    long issued = fields.getLong();
    return new Token(text, issued, issued + fields.getInt(), fields.getInt());
  }
}
