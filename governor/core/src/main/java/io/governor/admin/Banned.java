package io.governor.admin;

import io.governor.core.admission.Enforcement;
import io.governor.core.conf.Words;
import io.governor.core.limit.Bans;
import io.governor.core.limit.Limiter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clients that one limit bans, or in a dry run would.
 *
 * @param count all of them, of which the latest are listed
 */
record Banned(String limit, String mode, int count, List<Ban> latest, @Nullable String line) {
  private static final int MOST_LISTED = 100;

  record Ban(String whom, String until) {}

  /** One for each limit that has a ban in force. */
  static List<Banned> in(Enforcement enforcement, ConfLines lines, Instant time) {
    var all = new ArrayList<Banned>();
    for (Limiter limiter : enforcement.limiters().values()) {
      Bans bans = limiter.bans();
      List<Bans.Shown> inForce = bans == null ? List.of() : bans.inForce();
      if (!inForce.isEmpty()) {
        String name = limiter.rule().name();
        List<Ban> latest = inForce.stream().limit(MOST_LISTED).map(b -> ban(b, time)).toList();
        String mode = Words.of(limiter.rule().mode());
        all.add(new Banned(name, mode, inForce.size(), latest, lines.ofBan(name).place()));
      }
    }
    return all;
  }

  private static Ban ban(Bans.Shown ban, Instant time) {
    return new Ban(ban.whom(), time.plus(ban.left()).truncatedTo(ChronoUnit.SECONDS).toString());
  }
}
