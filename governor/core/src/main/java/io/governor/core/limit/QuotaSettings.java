package io.governor.core.limit;

import io.governor.core.conf.Block;
import io.governor.core.conf.Rate;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Words;
import java.util.Optional;

/** Reads a quota from a block. What a group's block leaves out, it takes from the limit's. */
record QuotaSettings(String limit, Algorithm algorithm, Block limitBlock) {
  private static final long LARGEST_BURST = 1_000_000_000_000L;
  private static final int MOST_CONCURRENT = 1_000_000;

  Quota read(String group, Block block) {
    Optional<Rate> rate = inherited(block, "rate").map(Setting::rate);
    int concurrent = inherited(block, "concurrent").map(s -> s.count(1, MOST_CONCURRENT)).orElse(0);
    Optional<Long> wait = inherited(block, "wait").map(s -> s.duration().toNanos());
    // A burst is chosen to suit a rate, so a group with a rate of its own does not inherit one.
    Optional<Setting> burst =
        block.find("rate").isPresent() ? block.find("burst") : inherited(block, "burst");
    if (rate.isEmpty()) {
      if (concurrent == 0) {
        throw block.mistake("needs a \"rate\", or \"concurrent\", or both");
      }
      Optional<Setting> idle = burst.or(() -> limitBlock.find("algorithm"));
      if (idle.isPresent()) {
        throw idle.get().mistake("has no meaning without a \"rate\"");
      }
      return new Quota(limit, group, null, concurrent, wait.orElse(0L));
    }
    if (burst.isPresent() && !algorithm.isBucket()) {
      throw burst.get().mistake(Words.of(algorithm) + " has no burst: its rate says how many fit");
    }
    boolean leaky = algorithm == Algorithm.LEAKY_BUCKET;
    long size = burst.map(s -> s.number(leaky ? 0 : 1, LARGEST_BURST)).orElse(rate.get().count());
    if (!leaky) {
      var allowance = new Allowance(algorithm, rate.get(), size);
      return new Quota(limit, group, allowance, concurrent, wait.orElse(0L));
    }
    double nanosPerToken = 1e9 / rate.get().perSecond();
    long places =
        burst.isEmpty() && wait.isPresent() ? (long) Math.ceil(wait.get() / nanosPerToken) : size;
    // One nanosecond more, so that rounding never takes the last place in the line.
    long lineNanos = places == 0 ? 0 : Allowance.wholeNanos(places * nanosPerToken) + 1;
    var allowance = new Allowance(algorithm, rate.get(), places + 1);
    long waitNanos = Math.min(lineNanos, wait.orElse(lineNanos));
    return new Quota(limit, group, allowance, concurrent, waitNanos);
  }

  private Optional<Setting> inherited(Block block, String key) {
    return block.find(key).or(() -> limitBlock.find(key));
  }
}
