package io.governor.core.limit;

import io.governor.core.conf.Units;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One quota's items in the headers of draft-ietf-httpapi-ratelimit-headers. Draft 12 calls {@code
 * a} and {@code w} what draft 11 calls {@code r} and {@code t}. Each ignores the other's
 * parameters, so an item carries both.
 */
final class RateLimitFields {
  private static final long SECOND = 1_000_000_000;

  private final String rateName;
  private final String permitName;
  private final String policyItems;
  private final String policyItemsInBytes;

  RateLimitFields(String limit, @Nullable Allowance allowance, int concurrent) {
    rateName = '"' + limit + '"';
    // No limit has a dot in its name, so this one cannot be another's.
    permitName = allowance == null ? rateName : '"' + limit + ".concurrent\"";
    policyItems = describe(allowance, "", concurrent);
    policyItemsInBytes = describe(allowance, ";qu=\"content-bytes\"", concurrent);
  }

  private String describe(@Nullable Allowance allowance, String unit, int concurrent) {
    var items = new StringJoiner(", ");
    if (allowance != null) {
      // The draft's windows are whole seconds.
      long seconds = Units.wholeSeconds(allowance.periodNanos());
      double periods = (double) (seconds * SECOND) / (double) allowance.periodNanos();
      items.add(
          rateName + ";q=" + (long) (allowance.rate().count() * periods) + ";w=" + seconds + unit);
    }
    if (concurrent > 0) {
      items.add(permitName + ";q=" + concurrent + ";qu=\"concurrent-requests\"");
    }
    return items.toString();
  }

  String policyItems(boolean inBytes) {
    return inBytes ? policyItemsInBytes : policyItems;
  }

  String rateItem(long remaining, long resetNanos) {
    long seconds = Units.wholeSeconds(resetNanos);
    return rateName + ";a=" + remaining + ";w=" + seconds + ";r=" + remaining + ";t=" + seconds;
  }

  String permitItem(long remaining) {
    return permitName + ";a=" + remaining + ";r=" + remaining;
  }
}
