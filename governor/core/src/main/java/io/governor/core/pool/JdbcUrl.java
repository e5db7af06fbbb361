package io.governor.core.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a JDBC URL's secrets out of logs and messages. Each driver has a syntax of its own for
 * them.
 */
final class JdbcUrl {
  private static final Pattern ANY = Pattern.compile("jdbc:\\S+");
  private static final Pattern DRIVER = Pattern.compile("jdbc:[\\w+-]*");

  /** A host and a path, or an embedded database's file. Nothing else is known to be harmless. */
  private static final Pattern PLACE =
      Pattern.compile(
          "jdbc:[\\w:+-]+://([\\w.-]+|\\[[\\w:]+])(:\\d+)?(/[\\w./-]*)?|jdbc:(h2|sqlite):[^?;]*");

  /**
   * {@code //user:password@}, where the password is no port, and may hold any character. It ends at
   * the last {@code @} ahead of the parameters.
   */
  private static final Pattern USER_INFO =
      Pattern.compile("(?<=://)([^:/?;=(\\[]+):(?!\\d+[/?;,:])((?:(?![?&;]\\w+=).)*|.*?)@");

  private static final Pattern ORACLE_LOGIN = Pattern.compile("^jdbc:oracle:\\w+:[^/@]+/(.+)@");
  private static final Pattern ORACLE_PLACE =
      Pattern.compile("(jdbc:oracle:\\w+:)[^?]*@([\\w.:/-]+)");
  private static final Pattern SECRET_PARAMETER =
      Pattern.compile(
          "(?i)(?:pass|pwd|secret|token|key|credential)\\w*\\s*=\\s*(\\{[^}]*}|[^&;,)]+)");
  private static final Pattern POSTGRESQL_PASSWORD =
      Pattern.compile("(?<=[?&])(password|sslpassword)=([^&]*)&?");

  private JdbcUrl() {}

  /** The part of the URL that is safe to print: at most its host and database. */
  static String shown(String url) {
    Matcher oracle = ORACLE_PLACE.matcher(url);
    if (oracle.matches()) {
      return oracle.group(1) + oracle.group(2);
    }
    String rest = USER_INFO.matcher(url).replaceFirst("");
    Matcher place = PLACE.matcher(rest);
    if (place.lookingAt() && (!rest.contains("@") || !rest.contains("//"))) {
      return place.group();
    }
    Matcher driver = DRIVER.matcher(url);
    return (driver.lookingAt() ? driver.group() : "jdbc") + ":...";
  }

  /** The message with every JDBC URL in it cut down to what is safe to print. */
  static String redact(String message) {
    return ANY.matcher(message).replaceAll(url -> Matcher.quoteReplacement(shown(url.group())));
  }

  /** The same, and without this URL's secrets, since a driver may quote just a part of it. */
  static String redact(String message, String url) {
    String redacted = redact(message.replace(url, shown(url)));
    for (String secret : secretsOf(url)) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }

  /**
   * HikariCP's properties for the URL, with the login moved out of it. Only MySQL's driver reads
   * {@code //user:password@host}: others take the password for a port, and log it. PostgreSQL's
   * logs a whole URL that it cannot parse.
   */
  static Map<String, String> withLoginApart(String url) {
    var properties = new HashMap<String, String>();
    String rest = url;
    Matcher login = USER_INFO.matcher(url);
    if (!url.startsWith("jdbc:mysql") && login.find() && login.start() == url.indexOf("//") + 2) {
      properties.put("username", decoded(login.group(1).replace("+", "%2B")));
      properties.put("password", decoded(login.group(2).replace("+", "%2B")));
      rest = url.substring(0, login.start()) + url.substring(login.end());
    }
    if (rest.startsWith("jdbc:postgresql:")) {
      for (MatchResult each : POSTGRESQL_PASSWORD.matcher(rest).results().toList()) {
        String key = each.group(1).equals("password") ? "password" : "dataSource.sslpassword";
        properties.put(key, decoded(each.group(2)));
      }
      rest = POSTGRESQL_PASSWORD.matcher(rest).replaceAll("").replaceFirst("[?&]$", "");
    }
    properties.put("jdbcUrl", rest);
    return properties;
  }

  /** The longest first, since one may be part of another. */
  private static List<String> secretsOf(String url) {
    return Stream.of(USER_INFO, ORACLE_LOGIN, SECRET_PARAMETER)
        .flatMap(pattern -> pattern.matcher(url).results())
        .map(found -> found.group(found.groupCount()).replaceAll("^[{\"]|[}\"]$", ""))
        .filter(secret -> !secret.isEmpty())
        .sorted(Comparator.comparing(String::length).reversed())
        .toList();
  }

  /** A percent sign that starts no escape stands for itself. */
  private static String decoded(String text) {
    return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
