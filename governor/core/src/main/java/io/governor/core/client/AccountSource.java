package io.governor.core.client;

import io.governor.core.http.Header;
import java.util.Locale;

/** Where a client's account comes from. The name is that of the header or session attribute. */
public record AccountSource(Kind kind, String name) {
  static final AccountSource PRINCIPAL = new AccountSource(Kind.PRINCIPAL, "");

  /** The places that can hold an account. */
  public enum Kind {
    PRINCIPAL,
    SESSION,
    HEADER
  }

  static AccountSource parse(String text) {
    String[] parts = text.split(":", 2);
    String kind = parts[0].strip().toLowerCase(Locale.ROOT);
    String name = parts.length == 2 ? parts[1].strip() : "";
    if (kind.equals("principal") && name.isEmpty()) {
      return PRINCIPAL;
    }
    if (name.isEmpty() || !(kind.equals("session") || kind.equals("header"))) {
      throw new IllegalArgumentException(
          "expected principal, \"session:NAME\" or \"header:NAME\", found " + text);
    }
    return kind.equals("header")
        ? new AccountSource(Kind.HEADER, Header.token(name))
        : new AccountSource(Kind.SESSION, name);
  }

  /** Whether the account is known only once the application's authentication has run. */
  public boolean isLate() {
    return kind != Kind.HEADER;
  }
}
