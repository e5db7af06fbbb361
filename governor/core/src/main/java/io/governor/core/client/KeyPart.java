package io.governor.core.client;

import io.governor.core.conf.Words;
import io.governor.core.http.Field;
import io.governor.core.http.Header;
import io.governor.core.http.Request;
import io.governor.core.http.RequestPaths;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One thing about a request that a limit counts by, such as its address or a header. */
public record KeyPart(Kind kind, String name) {
  private static final Pattern UNSEEN = Pattern.compile("[\\p{Mn}\\p{Cc}\\p{Cf}]");
  private static final Pattern CREDENTIALS = Pattern.compile("(\\w)([\\w-]*+)\\s++(.++)");

  /** What a part reads. Those from {@code HEADER} on take a name. */
  public enum Kind {
    ADDRESS,
    ACCOUNT,
    PATH,
    ROUTE,
    HOST,
    HEADER,
    COOKIE,
    QUERY,
    FORM,
    JSON;

    boolean isNamed() {
      return compareTo(HEADER) >= 0;
    }
  }

  public static KeyPart parse(String text) {
    String[] parts = text.split(":", 2);
    String name = parts.length == 2 ? parts[1].strip() : "";
    for (Kind kind : Kind.values()) {
      if (Words.of(kind).equalsIgnoreCase(parts[0].strip()) && kind.isNamed() != name.isEmpty()) {
        return switch (kind) {
          case HEADER -> new KeyPart(kind, Header.token(name).toLowerCase(Locale.ROOT));
          case COOKIE -> new KeyPart(kind, Header.token(name));
          default -> new KeyPart(kind, name);
        };
      }
    }
    throw new IllegalArgumentException(
        "expected address, account, path, route, host, \"header:NAME\", \"cookie:NAME\","
            + " \"query:NAME\", \"form:NAME\" or \"json:PATH\", found "
            + text);
  }

  /** The part's value, or null if the request has none or an empty one. */
  @Nullable String valueIn(Request request, Client client, String route) {
    String value =
        switch (kind) {
          case ADDRESS -> client.address().key();
          case ACCOUNT -> client.account();
          case PATH -> RequestPaths.withoutClosingSlash(request.path());
          case ROUTE -> route;
          case HOST -> request.host();
          case HEADER -> request.header(name);
          case COOKIE -> request.cookie(name);
          case QUERY -> first(request.queryValues(name));
          case FORM, JSON -> fieldIn(request).value();
        };
    return value == null || value.isEmpty() ? null : canonical(value);
  }

  /** One spelling for all that an application takes for the same value. */
  String canonical(String value) {
    return switch (kind) {
      case ACCOUNT -> value.strip().toLowerCase(Locale.ROOT);
      case FORM, JSON -> fold(value);
      case HOST -> Request.canonicalHost(value.strip());
      case HEADER -> name.endsWith("authorization") ? canonicalCredentials(value) : value;
      default -> value;
    };
  }

  /** Whether it is read from the body, and so is whatever its sender typed. */
  boolean isField() {
    return kind == Kind.FORM || kind == Kind.JSON;
  }

  boolean namesClient() {
    return switch (kind) {
      case ADDRESS, ACCOUNT, HEADER, COOKIE, QUERY -> true;
      case PATH, ROUTE, HOST, FORM, JSON -> false;
    };
  }

  Field fieldIn(Request request) {
    return kind == Kind.FORM ? Field.ofForm(request, name) : Field.ofJson(request, name);
  }

  /** Whether values are often credentials, and so are masked wherever they are shown. */
  boolean isSecret() {
    return kind.isNamed();
  }

  @Override
  public String toString() {
    return kind.isNamed() ? Words.of(kind) + ":" + name : Words.of(kind);
  }

  /** Applications trim a name, and databases compare it without its case or its accents. */
  private static String fold(String value) {
    String plain = UNSEEN.matcher(Normalizer.normalize(value, Normalizer.Form.NFKD)).replaceAll("");
    return plain.strip().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /** A scheme has no letter case, and any run of spaces may follow it (RFC 9110 section 11.4). */
  private static String canonicalCredentials(String value) {
    Matcher parts = CREDENTIALS.matcher(value.strip());
    return parts.matches()
        ? parts.group(1).toUpperCase(Locale.ROOT)
            + parts.group(2).toLowerCase(Locale.ROOT)
            + ' '
            + parts.group(3)
        : value;
  }

  private static @Nullable String first(List<String> values) {
    return values.isEmpty() ? null : values.get(0);
  }
}
