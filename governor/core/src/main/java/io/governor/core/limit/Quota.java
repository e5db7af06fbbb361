package io.governor.core.limit;

import io.governor.core.conf.Rate;
import io.governor.core.conf.Units;
import io.governor.core.conf.Words;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import java.time.Duration;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The numbers that a limit gives to one group of clients, or to all the others. Immutable. */
public final class Quota {
  /** Tells of a refusal that a group's numbers applied, and not the limit's own. */
  public record OfGroup(String group) implements Refusal.Detail {
    @Override
    public String refuser(String limit) {
      return "limit " + limit + ".for." + group;
    }
  }

  private final String limit;
  private final String group;
  private final @Nullable Allowance allowance;
  private final int concurrent;
  private final long waitNanos;
  private final RateLimitFields fields;

  Quota(String limit, String group, @Nullable Allowance allowance, int concurrent, long waitNanos) {
    this.limit = limit;
    this.group = group;
    this.allowance = allowance;
    this.concurrent = concurrent;
    this.waitNanos = waitNanos;
    this.fields = new RateLimitFields(limit, allowance, concurrent);
  }

  /** The group that has these numbers; empty for a limit's own. */
  public String group() {
    return group;
  }

  /** Null if the limit caps only how many run at once. */
  public @Nullable Allowance allowance() {
    return allowance;
  }

  /** How many requests of one key may run at once; 0 if any number may. */
  public int concurrent() {
    return concurrent;
  }

  /** How long a request may be delayed. For a leaky bucket, what its burst implies. */
  public long waitNanos() {
    return waitNanos;
  }

  /** The largest cost that can ever be admitted. */
  public long capacity() {
    return allowance == null ? Long.MAX_VALUE : allowance.capacity();
  }

  /** This quota's items of the {@code RateLimit-Policy} header. */
  public String policyItems() {
    return fields.policyItems(/* inBytes= */ false);
  }

  Refusal refusal(Refusal.Reason reason, long retryAfterNanos) {
    OfGroup detail = group.isEmpty() ? null : new OfGroup(group);
    return new Refusal(Layer.LIMIT, limit, reason, retryAfterNanos, detail);
  }

  RateLimitFields fields() {
    return fields;
  }

  @Override
  public String toString() {
    var text = new StringJoiner(", ");
    boolean leaky = allowance != null && allowance.algorithm() == Algorithm.LEAKY_BUCKET;
    if (allowance != null) {
      Rate rate = allowance.rate();
      text.add(rate + " " + Words.of(allowance.algorithm()));
      if (allowance.algorithm().isBucket()) {
        text.add("burst " + (allowance.capacity() - (leaky ? 1 : 0)));
      }
    }
    if (concurrent > 0) {
      text.add(concurrent + " at once");
    }
    if (waitNanos > 0) {
      text.add("wait " + Units.show(Duration.ofMillis(Math.round(waitNanos / 1e6))));
    }
    return text.toString();
  }
}
