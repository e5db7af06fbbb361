package io.governor.core.visitor;

import io.governor.core.conf.Block;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The conf's {@code waiting-room} block.
 *
 * @param idle how long a visitor may ask for nothing and still be inside
 * @param maxVisitors null for auto
 * @param closed what newcomers are told while the line is closed; null while it is open
 */
public record RoomRule(
    boolean enabled,
    Mode mode,
    Duration idle,
    @Nullable Integer maxVisitors,
    Challenge challenge,
    @Nullable Instant opens,
    @Nullable String closed) {

  /** The room's name in the conf, in refusals and in meters. */
  public static final String NAME = "waiting-room";

  static final RoomRule OFF =
      new RoomRule(false, Mode.ENFORCE, Duration.ZERO, null, Challenge.OFF, null, null);

  private static final int MOST_VISITORS = 1_000_000;
  private static final int LONGEST_MESSAGE = 1000;

  /** Dates are kept in nanoseconds, which last until 2262. */
  private static final Instant LATEST_OPENING = Instant.parse("2200-01-01T00:00:00Z");

  /** What a good place costs under overload. */
  public enum Challenge {
    OFF,
    PROOF_OF_WORK
  }

  public static RoomRule read(Setting setting, Mode ofConf) {
    Block block =
        setting.block("enabled", "mode", "idle", "max-visitors", "challenge", "opens", "closed");
    return new RoomRule(
        block.find("enabled").map(Setting::flag).orElse(true),
        ofConf.unlessSetIn(block),
        block.find("idle").map(RoomRule::idle).orElse(Duration.ofMinutes(5)),
        block.unlessAuto("max-visitors").map(s -> s.count(1, MOST_VISITORS)).orElse(null),
        block.find("challenge").map(s -> s.choice(Challenge.class)).orElse(Challenge.OFF),
        block.find("opens").map(RoomRule::opens).orElse(null),
        block.find("closed").map(RoomRule::message).orElse(null));
  }

  long idleNanos() {
    return idle.toNanos();
  }

  /** The time of the opening, which is long past if there is none. */
  long opensAt() {
    return opens == null ? 0 : TimeUnit.MILLISECONDS.toNanos(opens.toEpochMilli());
  }

  double secondsUntilOpening(long now) {
    return Math.max(0, opensAt() - now) / 1e9;
  }

  private static Duration idle(Setting setting) {
    Duration idle = setting.duration();
    if (idle.toSeconds() < 1 || idle.compareTo(Duration.ofDays(1)) > 0) {
      throw setting.mistake("expected from 1s to 1day, found " + Units.show(idle));
    }
    return idle;
  }

  private static Instant opens(Setting setting) {
    Instant opens = setting.parse(Units::instant);
    if (opens.isBefore(Instant.EPOCH) || opens.isAfter(LATEST_OPENING)) {
      throw setting.mistake("expected a year from 1970 to 2199, found " + setting.text());
    }
    return opens;
  }

  /** A flag is taken as one, so that {@code closed = false} does not close the line. */
  private static @Nullable String message(Setting setting) {
    String text = setting.text().strip();
    if (text.length() > LONGEST_MESSAGE) {
      throw setting.mistake("a message has up to " + LONGEST_MESSAGE + " characters");
    }
    if (text.matches("(?i)true|on|yes")) {
      return "";
    }
    return text.matches("(?i)false|off|no|") ? null : text;
  }
}
