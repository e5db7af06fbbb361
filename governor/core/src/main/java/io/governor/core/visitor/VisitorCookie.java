package io.governor.core.visitor;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.governor.core.gate.Secret;
import io.governor.core.http.Header;
import io.governor.core.http.Request;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the visitor's cookie. Thread-safe.
 *
 * <p>It is 45 bytes in base64url: the format's version (1), the kind of visitor (1), the id (8),
 * two times (16), the seats taken (3), and 16 bytes of an HMAC over those. Its name ends in a
 * fingerprint of the secret, so that nodes with different secrets keep different cookies.
 */
public final class VisitorCookie {
  /** Nobody waits in one line for longer. */
  static final Duration LONGEST_WAIT = Duration.ofDays(1);

  private static final String PREFIX = "governor-visit-";
  private static final byte VERSION = 1;
  private static final byte NEW = 0;
  private static final byte RETURNED = 1;
  private static final byte INSIDE = 2;
  private static final int FIELDS = 29;
  private static final int BYTES = 45;

  /**
   * What a cookie holds.
   *
   * @param seatsTaken at the node that set it, for {@link Occupants} after a restart
   */
  record Content(Visitor visitor, int seatsTaken) {}

  private final Secret secret;
  private final String name;
  private final String nameOfProof;
  private final long insideSeconds;

  /** The cookie of a visitor who is inside lasts that long after it was set. */
  VisitorCookie(Secret secret, Duration inside) {
    this.secret = secret;
    byte[] fingerprint = secret.sign(PREFIX.getBytes(US_ASCII), PREFIX.length(), "name");
    name = PREFIX + HexFormat.of().formatHex(fingerprint, 0, 3);
    nameOfProof = name + "-proof";
    insideSeconds = inside.toSeconds() + 1;
  }

  /** Whether a cookie of this name is the waiting room's, on this node or another. */
  public static boolean isNamed(String name) {
    return name.startsWith(PREFIX);
  }

  /** Whether these lines of a {@code Cookie} header may hold one of the waiting room's. */
  public static boolean isIn(List<String> lines) {
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).contains(PREFIX)) {
        return true;
      }
    }
    return false;
  }

  /** The lines of a {@code Cookie} header as the application and the cache should see them. */
  public static List<String> removeFrom(List<String> lines) {
    return !isIn(lines)
        ? lines
        : lines.stream()
            .map(
                line ->
                    Stream.of(line.split(";"))
                        .filter(pair -> !isNamed(pair.strip()))
                        .collect(joining(";"))
                        .strip())
            .filter(line -> !line.isEmpty())
            .toList();
  }

  /** The cookie in which a client sends its proof of work. */
  String nameOfProof() {
    return nameOfProof;
  }

  /** Null if the request has no cookie that this secret has signed. */
  @Nullable Content read(Request request) {
    String text = request.cookie(name);
    byte[] bytes = Secret.decode(text == null ? "" : text, BYTES);
    if (bytes == null || bytes[0] != VERSION || !secret.hasSigned(bytes, FIELDS, PREFIX)) {
      return null;
    }
    var fields = ByteBuffer.wrap(bytes, 2, FIELDS - 2);
    Visitor visitor =
        bytes[1] == INSIDE
            ? new Visitor.Inside(fields.getLong(), fields.getLong(), fields.getLong())
            : new Visitor.Waiting(
                fields.getLong(), fields.getLong(), fields.getLong(), bytes[1] == RETURNED);
    return new Content(visitor, fields.getChar() << 8 | Byte.toUnsignedInt(fields.get()));
  }

  Header write(Visitor visitor, int seatsTaken, boolean secure) {
    var bytes = ByteBuffer.allocate(BYTES).put(VERSION);
    long seconds = insideSeconds;
    if (visitor instanceof Visitor.Inside in) {
      bytes.put(INSIDE).putLong(in.id()).putLong(in.enteredAt()).putLong(in.seenAt());
    } else if (visitor instanceof Visitor.Waiting out) {
      bytes.put(out.hasReturned() ? RETURNED : NEW);
      bytes.putLong(out.id()).putLong(out.place()).putLong(out.earned());
      seconds = LONGEST_WAIT.toSeconds();
    }
    bytes.putChar((char) (seatsTaken >> 8)).put((byte) seatsTaken);
    bytes.put(secret.sign(bytes.array(), FIELDS, PREFIX), 0, BYTES - FIELDS);
    String cookie = name + "=" + Base64.getUrlEncoder().encodeToString(bytes.array());
    String reach = "; Path=/; HttpOnly; SameSite=Lax" + (secure ? "; Secure" : "");
    return new Header("Set-Cookie", cookie + "; Max-Age=" + seconds + reach);
  }
}
