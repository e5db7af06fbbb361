package io.governor.tomcat;

import static java.util.stream.Collectors.joining;

import io.governor.tomcat.parking.RequestFactory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.catalina.util.ServerInfo;

/** The release lines of Tomcat that the connector runs in, and all that differs between them. */
public enum TomcatLine {
  NINE("9.0", 83, "older.Tomcat10Requests", TimeUnit.MILLISECONDS),
  TEN("10.1", 16, "older.Tomcat10Requests", TimeUnit.NANOSECONDS),
  ELEVEN("11.0", 14, "parking.Tomcat11Requests", TimeUnit.NANOSECONDS);

  private static final Pattern VERSION = Pattern.compile("(\\d+\\.\\d+)\\.(\\d{1,4})\\b");

  /** The unit in which an access log is told a request's time. */
  final TimeUnit loggedIn;

  private final String series;
  private final int oldestTestedPatch;
  private final String requestFactory;

  TomcatLine(String series, int oldestTestedPatch, String requestFactory, TimeUnit loggedIn) {
    this.series = series;
    this.oldestTestedPatch = oldestTestedPatch;
    this.requestFactory = "io.governor.tomcat." + requestFactory;
    this.loggedIn = loggedIn;
  }

  /**
   * Why Governor cannot run in the connectors of the Tomcat on the class path, if it cannot. Ask
   * this first: the package's other classes may not even load.
   */
  public static Optional<String> obstacle() {
    String version = ServerInfo.getServerNumber();
    Optional<TomcatLine> line = of(version);
    if (line.isEmpty()) {
      return Optional.of(
          Stream.of(values())
              .map(known -> known.series + "." + known.oldestTestedPatch)
              .collect(
                  joining(", ", "Tomcat " + version + " is not ", " or a later patch of these")));
    }
    return new LinkCheck(TomcatLine.class.getClassLoader())
        .firstChangeUnder(List.of("io.governor.tomcat.TomcatHost", line.get().requestFactory))
        .map(change -> "Tomcat " + version + " has changed what Governor relies on: " + change);
  }

  static Optional<TomcatLine> of(String serverNumber) {
    Matcher version = VERSION.matcher(serverNumber);
    if (!version.lookingAt()) {
      return Optional.empty();
    }
    return Stream.of(values())
        .filter(line -> line.series.equals(version.group(1)))
        .filter(line -> Integer.parseInt(version.group(2)) >= line.oldestTestedPatch)
        .findFirst();
  }

  static TomcatLine running() {
    return of(ServerInfo.getServerNumber()).orElseThrow();
  }

  RequestFactory newRequestFactory() {
    try {
      return Class.forName(requestFactory)
          .asSubclass(RequestFactory.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this jar is not built for Tomcat " + series, e);
    }
  }
}
