package io.governor.core.client;

import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Setting;
import io.governor.core.conf.Words;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a limit counts by. With no parts, every request has the same key. */
public record Key(List<KeyPart> parts) {
  /** Opens the address that stands in for a missing part. {@link #escape} keeps it from values. */
  private static final String MISSING = "\u0001a";

  private static final String SEPARATOR = "\u0001,";
  private static final int LONGEST_SHOWN = 120;

  public static Key read(List<Setting> parts) {
    return new Key(parts.stream().map(part -> part.parse(KeyPart::parse)).toList());
  }

  public boolean has(KeyPart.Kind kind) {
    return parts.stream().anyMatch(part -> part.kind() == kind);
  }

  /** The parts that tell who sent a request, and not what it asks for or what was typed into it. */
  public Key ofClient() {
    return new Key(parts.stream().filter(KeyPart::namesClient).toList());
  }

  /** Whether the client's address is in this request's key, be it as a part or in place of one. */
  public boolean hasAddressOf(Request request, Client client) {
    return has(KeyPart.Kind.ADDRESS)
        || parts.stream().anyMatch(part -> part.valueIn(request, client, "") == null);
  }

  /**
   * The text of a request's key. A lone part is its bare value, so that the Java API and a request
   * meet in one bucket. A part that is missing falls back to the client's address.
   */
  public String of(Request request, Client client, String route) {
    if (parts.size() == 1) {
      return encode(parts.get(0).valueIn(request, client, route), client);
    }
    var text = new StringBuilder();
    for (KeyPart part : parts) {
      text.append(text.isEmpty() ? "" : SEPARATOR);
      text.append(encode(part.valueIn(request, client, route), client));
    }
    return text.toString();
  }

  /** The key for a value that code gives: the same as for a request that has this value. */
  public String of(String value) {
    if (parts.size() != 1) {
      return parts.isEmpty() ? "" : escape(value);
    }
    return encode(parts.get(0), value);
  }

  /**
   * The same, with a value for each part.
   *
   * @throws IllegalArgumentException if there are more or fewer
   */
  public String of(List<String> values) {
    if (parts.isEmpty()) {
      return "";
    }
    if (values.size() != parts.size()) {
      throw new IllegalArgumentException(
          "a key by %s takes %d values, not %d".formatted(this, parts.size(), values.size()));
    }
    return IntStream.range(0, parts.size())
        .mapToObj(i -> encode(parts.get(i), values.get(i)))
        .collect(joining(SEPARATOR));
  }

  /** Why a field of the request's body cannot be counted by, if one cannot. */
  public @Nullable Reason faultIn(Request request) {
    for (KeyPart part : parts) {
      Reason fault = part.isField() ? part.fieldIn(request).fault() : null;
      if (fault != null) {
        return fault;
      }
    }
    return null;
  }

  /** A value that code gives, for people to read. */
  public String shown(String value) {
    return shown(value, parts.stream().anyMatch(KeyPart::isSecret));
  }

  /** A request's key for people to read, with secrets masked. */
  public String shown(Request request, Client client, String route) {
    if (parts.isEmpty()) {
      return "everyone";
    }
    return parts.stream()
        .map(
            part -> {
              String value = part.valueIn(request, client, route);
              return value == null ? client.address().key() : shown(value, part.isSecret());
            })
        .collect(joining(" "));
  }

  @Override
  public String toString() {
    return parts.isEmpty()
        ? "everyone"
        : parts.stream().map(KeyPart::toString).collect(joining(" and "));
  }

  private static String shown(String value, boolean secret) {
    return Words.printable(secret ? mask(value) : value, LONGEST_SHOWN);
  }

  /** Shows at most a quarter of a value: enough to tell keys apart, not to use one. */
  private static String mask(String value) {
    return "…" + value.substring(value.length() - Math.min(4, value.length() / 4));
  }

  private static String encode(@Nullable String value, Client client) {
    return value == null ? MISSING + client.address().key() : escape(value);
  }

  private static String encode(KeyPart part, String value) {
    boolean mayBeIpv6 = part.kind() == KeyPart.Kind.ADDRESS && value.indexOf(':') >= 0;
    Address address = mayBeIpv6 ? Address.parse(value) : null;
    return address != null ? address.key() : escape(part.canonical(value));
  }

  private static String escape(String value) {
    return value.replace("\u0001", "\u0001e");
  }
}
