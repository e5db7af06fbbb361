package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.http.Resources;
import java.security.SecureRandom;
import java.util.Map;

/**
 * A gate's proof of work, for use without a gate. The client sends its proof in a cookie: the
 * challenge's token, a dot and the answer. Nothing is spent, so a proof is good for its scope until
 * it expires. Thread-safe.
 */
public final class ProofOfWork {
  private final Tokens tokens;
  private final Challenges challenges;

  public ProofOfWork(Secret secret, SecureRandom random) {
    tokens = new Tokens(secret, random);
    challenges = new Challenges(tokens, random);
  }

  /** The script that defines {@code prove}, which answers a challenge. */
  public static String script() {
    return new String(Resources.read(ProofOfWork.class, "work.js"), UTF_8);
  }

  /** A challenge as the fields of a JSON object, which name the cookie for the proof. */
  public Map<String, Object> challenge(String cookie, String scope, long nowMillis) {
    Map<String, Object> fields = challenges.proofOfWork(scope, nowMillis, GateRule.USUAL_WORK);
    fields.put("cookie", cookie);
    return fields;
  }

  public boolean isProvenBy(String proof, String scope, long nowMillis) {
    int dot = proof.indexOf('.');
    Token token = dot < 0 ? null : tokens.verify(proof.substring(0, dot), scope, nowMillis);
    return token != null && challenges.isRight(token, proof.substring(dot + 1));
  }
}
