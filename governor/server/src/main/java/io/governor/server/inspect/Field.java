package io.governor.server.inspect;

import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one part of a log's line means.
 *
 * @param name of the header or the cookie; for the other kinds, what the format calls the field
 * @param timeFormat null for anything but a time in a form that the user has chosen
 */
record Field(Kind kind, String name, @Nullable DateTimeFormatter timeFormat) {
  enum Kind {
    PEER,
    USER,
    TIME,
    /** A time with a fraction of a second, which is preferred to any other. */
    EXACT_TIME,
    /** The method, the target and the protocol. */
    REQUEST,
    METHOD,
    /** The path with its query, or a whole URL. */
    TARGET,
    PATH,
    QUERY,
    HOST,
    /** Stands in for the host that the client asked for. */
    SERVER_NAME,
    HEADER,
    COOKIE,
    OTHER
  }

  Field(Kind kind, String name) {
    this(kind, name, null);
  }

  static Field header(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    return new Field(lowerCase.equals("host") ? Kind.HOST : Kind.HEADER, lowerCase);
  }
}
