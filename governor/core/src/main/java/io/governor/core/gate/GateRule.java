package io.governor.core.gate;

import io.governor.core.client.Client;
import io.governor.core.client.Key;
import io.governor.core.client.KeyPart;
import io.governor.core.client.KeyPart.Kind;
import io.governor.core.conf.Block;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Rate;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import io.governor.core.conf.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One block under {@code gates}.
 *
 * @param work how many hashes a proof of work takes at most, when the site is calm
 * @param challenges how often one client may ask for a challenge
 * @param ttl how long a pass is good for
 * @param bind whom a challenge or pass is issued to
 */
public record GateRule(
    String name,
    Origin origin,
    @Nullable Instant opens,
    @Nullable Instant closes,
    Captcha captcha,
    int work,
    Rate challenges,
    Duration ttl,
    int uses,
    Key bind) {

  static final int USUAL_WORK = 500_000;

  private static final int MOST_USES = 10_000;
  private static final int MOST_CHALLENGES = 1_000_000;

  /** The account, where a header gives it. A key falls back to the address by itself. */
  private static final Key AUTO_BIND = new Key(List.of(new KeyPart(Kind.ACCOUNT, "")));

  /** What a visitor does to get a pass. */
  public enum Captcha {
    IMAGE,
    PROOF_OF_WORK,
    OFF
  }

  public static GateRule read(String name, Setting setting) {
    Block block =
        setting.block("opens", "closes", "captcha", "work", "challenges", "hidden-path", "bind");
    Block hiddenPath = block.section("hidden-path").block("ttl", "uses");
    Instant opens = block.find("opens").map(s -> s.parse(Units::instant)).orElse(null);
    Instant closes = block.find("closes").map(s -> s.parse(Units::instant)).orElse(null);
    if (opens != null && closes != null && !closes.isAfter(opens)) {
      throw block.require("closes").mistake("must be later than opens");
    }
    return new GateRule(
        name,
        setting.origin(),
        opens,
        closes,
        block.find("captcha").map(s -> s.choice(Captcha.class)).orElse(Captcha.PROOF_OF_WORK),
        block.find("work").map(s -> s.count(1_000, 100_000_000)).orElse(USUAL_WORK),
        block
            .find("challenges")
            .map(GateRule::challenges)
            .orElse(new Rate(120, Duration.ofMinutes(1))),
        hiddenPath.find("ttl").map(GateRule::ttl).orElse(Duration.ofSeconds(60)),
        hiddenPath.find("uses").map(s -> s.count(1, MOST_USES)).orElse(1),
        block.unlessAuto("bind").map(GateRule::bind).orElse(AUTO_BIND));
  }

  /** The rule in one line, for {@code check} and {@code explain}. */
  public String describe() {
    return "captcha %s, %s%sa hidden path is good for %d %s in %s, bound to the %s"
        .formatted(
            Words.of(captcha),
            opens == null ? "" : "opens " + opens + ", ",
            closes == null ? "" : "closes " + closes + ", ",
            uses,
            uses == 1 ? "use" : "uses",
            Units.show(ttl),
            bind.equals(AUTO_BIND) ? "header account or else the address" : bind);
  }

  /** Whether the client may change its address and keep its tokens: see {@link Holders}. */
  boolean followsBrowserOf(Client client) {
    return client.account() == null && bind.equals(AUTO_BIND);
  }

  long millisToOpening(long nowMillis) {
    return opens == null ? 0 : Math.max(0, opens.toEpochMilli() - nowMillis);
  }

  boolean hasClosed(long nowMillis) {
    return closes != null && nowMillis >= closes.toEpochMilli();
  }

  private static Rate challenges(Setting setting) {
    Rate rate = setting.rate();
    if (rate.count() > MOST_CHALLENGES || rate.perSecond() > MOST_CHALLENGES) {
      throw setting.mistake("at most " + MOST_CHALLENGES + " a second, and a period");
    }
    return rate;
  }

  private static Duration ttl(Setting setting) {
    Duration ttl = setting.duration();
    if (ttl.toMillis() == 0 || ttl.compareTo(Duration.ofDays(1)) > 0) {
      throw setting.mistake("expected from 1ms to 1day, found " + Units.show(ttl));
    }
    return ttl;
  }

  private static Key bind(Setting setting) {
    if (!setting.is("address") && !setting.text().strip().matches("(?i)cookie\\s*:.+")) {
      throw setting.mistake("expected auto, address or \"cookie:NAME\", found " + setting.text());
    }
    return Key.read(List.of(setting));
  }
}
