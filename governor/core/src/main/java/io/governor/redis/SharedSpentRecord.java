package io.governor.redis;

import io.governor.core.gate.SpentRecord;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** The gates' used answers and passes, in Redis. Without Redis, nothing is accepted. */
record SharedSpentRecord(CurrentSession redis, Clock wallClock) implements SpentRecord {
  /**
   * A record is kept this long past its token's end, since a node whose clock is behind still
   * accepts the token.
   */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  @Override
  public Outcome spend(String id, int uses, Instant issued, Instant expires) {
    Instant now = wallClock.instant();
    if (!now.isBefore(expires)) {
      return Outcome.SPENT;
    }
    double lifetime = (double) Duration.between(now, expires).plus(CLOCK_SKEW).toMillis() * 1000;
    double issuedMicros = (double) issued.toEpochMilli() * 1000;
    Answer answer = redis.ask(new Call("spend", keyOf(id), uses, issuedMicros, lifetime));
    if (answer == null) {
      return Outcome.UNAVAILABLE;
    }
    return answer.admitted() ? Outcome.ACCEPTED : Outcome.SPENT;
  }

  @Override
  public void giveBack(String id) {
    redis.tell(new Call("unspend", keyOf(id)));
  }

  private static String keyOf(String id) {
    return Keys.PREFIX + "spent:" + Keys.digest(id);
  }
}
