package io.governor.core.limit;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The algorithms at their plainest, in whole milliseconds, with one token every ten. It keeps every
 * admission, and finds a wait by trying each millisecond in turn.
 */
record Reference(Algorithm algorithm, int count) {
  private static final int TOKEN_MILLIS = 10;

  record Step(int pauseMillis, String key, int cost, int maxWaitMillis) {}

  private record Admission(long time, int cost) {}

  String settings() {
    return "algorithm = %s, rate = \"%d/%dms\"".formatted(Words.of(algorithm), count, period());
  }

  void assertMatches(Limiter limiter, Consumer<Duration> advance, List<Step> steps) {
    Map<String, List<Admission>> admissions = new HashMap<>();
    long now = 0;
    for (Step step : steps) {
      advance.accept(Duration.ofMillis(step.pauseMillis()));
      now += step.pauseMillis();
      List<Admission> past = admissions.computeIfAbsent(step.key(), key -> new ArrayList<>());
      int cost = Math.min(step.cost(), count);
      long time = past.isEmpty() ? now : Math.max(now, past.get(past.size() - 1).time());
      while (!allows(past, time, cost)) {
        time++;
      }
      boolean leaky = algorithm == Algorithm.LEAKY_BUCKET;
      int patience = leaky ? Math.min(step.maxWaitMillis(), period()) : step.maxWaitMillis();
      boolean admitted = time - now <= patience;
      Charge charge =
          limiter.charge(step.key(), limiter.rule().quota(), cost, patience * 1_000_000L);
      assertThat(charge.refusal() == null).as("%s at %d ms", step, now).isEqualTo(admitted);
      assertThat(admitted ? charge.delayNanos() : charge.refusal().retryAfterNanos())
          .as("the wait of %s at %d ms", step, now)
          .isEqualTo((time - now - (admitted ? 0 : patience)) * 1_000_000);
      if (admitted) {
        past.add(new Admission(time, cost));
      }
    }
  }

  private boolean allows(List<Admission> past, long time, int cost) {
    return switch (algorithm) {
      case TOKEN_BUCKET -> drainedAt(past) + (long) cost * TOKEN_MILLIS <= time + period();
      case LEAKY_BUCKET -> drainedAt(past) <= time;
      case SLIDING_LOG -> usedSince(past, time - period() + 1) + cost <= count;
      case FIXED_WINDOW -> {
        long start = -period();
        for (Admission admission : past) {
          start = admission.time() >= start + period() ? admission.time() : start;
        }
        yield time >= start + period() || usedSince(past, start) + cost <= count;
      }
    };
  }

  private static long drainedAt(List<Admission> past) {
    long drained = 0;
    for (Admission admission : past) {
      drained = Math.max(drained, admission.time()) + (long) admission.cost() * TOKEN_MILLIS;
    }
    return drained;
  }

  private static int usedSince(List<Admission> past, long start) {
    return past.stream().filter(one -> one.time() >= start).mapToInt(Admission::cost).sum();
  }

  private int period() {
    return count * TOKEN_MILLIS;
  }
}
