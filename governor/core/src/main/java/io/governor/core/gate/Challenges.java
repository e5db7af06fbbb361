package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.governor.core.conf.Words;
import io.governor.core.gate.GateRule.Captcha;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Creates challenges, as the fields of a JSON object, and checks their answers. Thread-safe. */
final class Challenges {
  static final Duration LIFE = Duration.ofMinutes(2);

  private final Tokens tokens;
  private final SecureRandom random;

  Challenges(Tokens tokens, SecureRandom random) {
    this.tokens = tokens;
    this.random = random;
  }

  Map<String, Object> picture(String scope, long nowMillis) {
    Token token = tokens.issue(scope, nowMillis, LIFE, 0);
    var hand = new SplittableRandom(random.nextLong());
    byte[] png = Picture.png(Picture.sumFor(answerTo(token), hand), hand);
    Map<String, Object> challenge = fields(Captcha.IMAGE, token);
    challenge.put("image", "data:image/png;base64," + Base64.getEncoder().encodeToString(png));
    return challenge;
  }

  /**
   * ALTCHA's puzzle: find the number below {@code max} whose salted hash is given. Unlike a search
   * for leading zeros it has a worst case, so no buyer is very unlucky, and progress can be shown.
   */
  Map<String, Object> proofOfWork(String scope, long nowMillis, int range) {
    Token token = tokens.issue(scope, nowMillis, LIFE, range);
    Map<String, Object> challenge = fields(Captcha.PROOF_OF_WORK, token);
    challenge.put("salt", token.id());
    challenge.put("hash", sha256(token.id() + answerTo(token)));
    challenge.put("max", range);
    return challenge;
  }

  /** Takes the full-width digits of a Chinese keyboard for plain ones. */
  boolean isRight(Token token, String answer) {
    String typed = Normalizer.normalize(answer, Normalizer.Form.NFKC).strip();
    return typed.equals(Integer.toString(answerTo(token)));
  }

  int answerTo(Token token) {
    return token.range() == 0
        ? Picture.LEAST_ANSWER + tokens.hiddenNumber(token, Picture.ANSWERS)
        : tokens.hiddenNumber(token, token.range());
  }

  private static Map<String, Object> fields(Captcha kind, Token token) {
    var fields = new LinkedHashMap<String, Object>();
    fields.put("captcha", Words.of(kind));
    fields.put("token", token.text());
    fields.put("expires", token.expires().toString());
    return fields;
  }

  private static String sha256(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(US_ASCII));
      return HexFormat.of().formatHex(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime lacks SHA-256", e);
    }
  }
}
