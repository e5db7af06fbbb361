package io.governor.bench.gates;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/** One person at the gate. Any answer but a 2xx ends the purchase with an exception: no retries. */
public record Buyer(int port, String account, String address) {
  static final String GATE = "/.governor/gates/sale";

  private static final int TIMEOUT_MILLIS = 2_000;

  /**
   * Orders, and returns the hidden path that it used. It has a picture drawn, as a browser would,
   * but cannot read it, and so goes on with the proof of work.
   */
  String buy() throws IOException, GeneralSecurityException {
    send("GET", GATE);
    Map<String, Object> challenge = JSON.std.mapFrom(send("GET", GATE + "?captcha=proof-of-work"));
    String path = pass("&token=" + challenge.get("token") + "&answer=" + solve(challenge));
    send("GET", path);
    return path;
  }

  /** Gets a hidden path. The answer is more of the query, and empty where there is no captcha. */
  public String pass(String answer) throws IOException {
    return text(JSON.std.mapFrom(send("POST", GATE + "?method=GET" + answer)), "path");
  }

  private static int solve(Map<String, Object> challenge) throws GeneralSecurityException {
    var sha256 = MessageDigest.getInstance("SHA-256");
    byte[] hash = HexFormat.of().parseHex(text(challenge, "hash"));
    String salt = text(challenge, "salt");
    int max = Integer.parseInt(text(challenge, "max"));
    for (int n = 0; n < max; n++) {
      if (Arrays.equals(hash, sha256.digest((salt + n).getBytes(US_ASCII)))) {
        return n;
      }
    }
    throw new IllegalStateException("the challenge has no answer");
  }

  private byte[] send(String method, String target) throws IOException {
    var url = URI.create("http://127.0.0.1:" + port + target).toURL();
    var connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setRequestProperty("X-User", account);
    connection.setRequestProperty("X-Forwarded-For", address);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try (InputStream body = connection.getInputStream()) {
      return body.readAllBytes();
    }
  }

  private static String text(Map<String, Object> fields, String name) {
    return requireNonNull(fields.get(name), name).toString();
  }
}
