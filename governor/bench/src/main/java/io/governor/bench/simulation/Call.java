package io.governor.bench.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request, from its sending to its answer. */
final class Call {
  enum Result {
    SERVED,
    REFUSED,
    FAILED
  }

  private static final Pattern TOLD = Pattern.compile("<dd>in (\\d+) (s|minutes)</dd>");

  final Source.Ask ask;
  final String address;
  final double deadline;
  final Consumer<Result> answer;

  /** The machine's progress when its computing began, or NaN before that. */
  double computeStart = Double.NaN;

  long allocatedBytes;

  /** Whether it waits for a connection of the plain pool. */
  boolean isBorrowing;

  /** Whether it accepts HTML, and the cookie that it has. */
  boolean fromBrowser;

  @Nullable String cookie;

  // What its answer says.
  @Nullable String setCookie;
  long retryAfter;
  byte[] body = {};

  Call(Source.Ask ask, String address, double deadline, Consumer<Result> answer) {
    this.ask = ask;
    this.address = address;
    this.deadline = deadline;
    this.answer = answer;
  }

  /** The seconds that a waiting page tells its reader to expect. */
  OptionalDouble expectedWait() {
    Matcher told = TOLD.matcher(new String(body, UTF_8));
    return told.find()
        ? OptionalDouble.of(
            Double.parseDouble(told.group(1)) * (told.group(2).equals("s") ? 1 : 60))
        : OptionalDouble.empty();
  }
}
