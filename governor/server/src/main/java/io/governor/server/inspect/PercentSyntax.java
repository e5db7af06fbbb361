package io.governor.server.inspect;

import static java.util.Objects.requireNonNullElse;

import io.governor.server.inspect.Field.Kind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The syntax of Apache's {@code LogFormat}, which Tomcat's {@code pattern} follows. */
final class PercentSyntax {
  /** Apache may put statuses and an angle bracket between the percent sign and the letter. */
  static final Pattern CODE =
      Pattern.compile("%[<>!\\d,]*+(?:\\{([^}]*+)})?[<>]?(\\^t[io]|[a-zA-Z%])");

  private static final Pattern DIRECTIVE =
      Pattern.compile("(?is)(?:LogFormat\\s+|(?:.*\\s)?pattern=)\"((?:[^\"\\\\]|\\\\.)*+)\".*");
  private static final Pattern STRFTIME = Pattern.compile("%(.)|[^%]+");
  private static final Instant SAMPLE_TIME = Instant.parse("2030-06-18T22:10:20Z");

  private PercentSyntax() {}

  /** The format itself, out of Apache's directive or Tomcat's attribute. */
  static String unwrap(String text) {
    Matcher directive = DIRECTIVE.matcher(text);
    return (directive.matches() ? directive.group(1) : text)
        .replace("\\\"", "\"")
        .replace("&quot;", "\"");
  }

  static Template template(String format) {
    return new Template(format, CODE, PercentSyntax::field);
  }

  private static Field field(MatchResult code) {
    String argument = code.group(1);
    String letter = code.group(2);
    if (argument != null) {
      return switch (letter) {
        case "i" -> Field.header(argument);
        case "c", "C" -> new Field(Kind.COOKIE, argument);
        case "t" -> time(code.group(), argument.replaceFirst("^(begin|end)(:|$)", ""));
        case "a", "h" -> new Field(Kind.PEER, code.group());
        default -> new Field(Kind.OTHER, code.group());
      };
    }
    Kind kind =
        switch (letter) {
          case "a", "h" -> Kind.PEER;
          case "u" -> Kind.USER;
          case "t" -> Kind.TIME;
          case "r" -> Kind.REQUEST;
          case "m" -> Kind.METHOD;
          case "U" -> Kind.PATH;
          case "q" -> Kind.QUERY;
          case "V" -> Kind.HOST;
          case "v" -> Kind.SERVER_NAME;
          default -> Kind.OTHER;
        };
    return new Field(kind, code.group());
  }

  private static Field time(String code, String form) {
    return switch (form) {
      case "", "sec" -> new Field(Kind.TIME, code);
      case "msec", "usec" -> new Field(Kind.EXACT_TIME, code);
      case "msec_frac", "usec_frac" -> new Field(Kind.OTHER, code);
      default -> {
        DateTimeFormatter format = formatter(code, form);
        // A part of a time, such as its zone alone, is only skipped.
        LogTime readBack = LogTime.parse(format.format(SAMPLE_TIME), format);
        boolean whole = new LogTime(SAMPLE_TIME.getEpochSecond(), 0).equals(readBack);
        yield new Field(whole ? Kind.TIME : Kind.OTHER, code, format);
      }
    };
  }

  /** Apache's forms are those of strftime, and Tomcat's those of Java. */
  private static DateTimeFormatter formatter(String code, String form) {
    try {
      String pattern =
          form.contains("%") ? STRFTIME.matcher(form).replaceAll(PercentSyntax::toJava) : form;
      return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(ZoneOffset.UTC);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot read the time " + code + ": " + e.getMessage(), e);
    }
  }

  private static String toJava(MatchResult piece) {
    return switch (requireNonNullElse(piece.group(1), "")) {
      case "" -> Matcher.quoteReplacement("'" + piece.group().replace("'", "''") + "'");
      case "Y" -> "yyyy";
      case "y" -> "yy";
      case "m" -> "MM";
      case "b", "h" -> "MMM";
      case "d" -> "dd";
      case "e" -> "ppd";
      case "a" -> "EEE";
      case "H" -> "HH";
      case "M" -> "mm";
      case "S" -> "ss";
      case "F" -> "yyyy-MM-dd";
      case "T" -> "HH:mm:ss";
      case "z" -> "xx";
      case "Z" -> "z";
      default -> throw new IllegalArgumentException(piece.group() + " is not supported");
    };
  }
}
