package io.governor.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Who may read the meters and the status. */
final class AdminAccess {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d{1,5})?");

  private AdminAccess() {}

  /**
   * Whether a {@code Host} header names this machine. This stops DNS rebinding: another site can
   * point its own name at loopback and read the port through the operator's browser, but the
   * request then carries that name.
   */
  static boolean isLoopback(@Nullable String host) {
    return host == null || LOOPBACK.matcher(host).matches();
  }

  /** Whether the header has the token: as a bearer token, or from a browser as the password. */
  static boolean hasToken(String token, @Nullable String authorization) {
    String[] parts = authorization == null ? new String[0] : authorization.split(" +", 2);
    if (parts.length != 2) {
      return false;
    }
    String shown = "";
    if (parts[0].equalsIgnoreCase("Bearer")) {
      shown = parts[1];
    } else if (parts[0].equalsIgnoreCase("Basic")) {
      shown = password(parts[1]);
    }
    return MessageDigest.isEqual(shown.getBytes(UTF_8), token.getBytes(UTF_8));
  }

  private static String password(String credentials) {
    try {
      String login = new String(Base64.getDecoder().decode(credentials), UTF_8);
      return login.substring(login.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }
}
