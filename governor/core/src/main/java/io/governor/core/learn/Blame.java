package io.governor.core.learn;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how often each path and each client of a template has asked lately, and how long that
 * took, to find those that stand out. Not thread-safe.
 *
 * <p>The table has a fixed size. A key that finds its slot taken wears the other's count down by
 * one, and moves in once that is spent. So a flood of keys that are seen once cannot push out the
 * few that matter.
 */
public final class Blame {
  private static final int SLOTS = 1 << 14;

  /** A person does not ask for one kind of page this often in a few seconds. A script does. */
  private static final int BUSY = 8;

  /** A script that asks this often would otherwise hide the people behind a busy address. */
  private static final int VERY_BUSY = 16 * BUSY;

  /** A path is hot if it makes one in so many of its template's requests. */
  private static final int HOT = 8;

  /** A key is slow if its requests take this many times as long as is typical. */
  private static final double LOG_SLOW = Math.log(4);

  private static final class Slot extends RecentCount {
    long key;

    /** The logarithm of how many times longer than typical its last few requests took. */
    double logSlowness;
  }

  /** One request, as the table knows it. */
  public final class Entry {
    public final Template template;
    public final Outlier outlier;
    private final long pathKey;
    private final long clientKey;
    private final int ofClient;

    private Entry(Template template, String path, Client client, long now) {
      this.template = template;
      long salt = template.match().hashCode();
      Address subscriber = client.address().subscriber();
      long addressKey = hasher.hashLongLongLongToLong(salt, subscriber.high(), subscriber.low());
      String account = client.account();
      clientKey = account == null ? addressKey : hasher.hashCharsToLong(account) + salt;
      pathKey = hasher.hashCharsToLong(path) - salt;

      int ofTemplate = template.requests.add(1, now);
      int ofPath = count(pathKey, now);
      int ofAddress = count(addressKey, now);
      ofClient = account == null ? ofAddress : count(clientKey, now);
      // Invented accounts do not hide a busy address, nor does a busy address hide its quiet users.
      double asked = Math.sqrt((double) ofAddress * ofClient);
      boolean hasSiblings = template.match().indexOf('{') >= 0 || template.match().contains("*");
      if (hasSiblings && ofPath >= 2 * BUSY && ofPath * HOT >= ofTemplate) {
        outlier = new Outlier(Outlier.Kind.HOT_PATH, path);
      } else if (isSlow(pathKey, ofPath, ofTemplate) || isSlow(clientKey, ofClient, ofTemplate)) {
        outlier = Outlier.SLOW;
      } else {
        outlier =
            asked < BUSY ? Outlier.NONE : asked < VERY_BUSY ? Outlier.BUSY : Outlier.VERY_BUSY;
      }
    }

    /** The request has done its work in this time. */
    public void took(long nanos) {
      double logNanos = Math.log((double) Math.max(1, nanos));
      if (template.logNanos.isMeasured()) {
        note(pathKey, logNanos - template.logNanos.value());
        note(clientKey, logNanos - template.logNanos.value());
      }
      if (outlier.kind() != Outlier.Kind.SLOW && outlier.kind() != Outlier.Kind.HOT_PATH) {
        // What is typical goes by clients, so that a few who ask a lot do not decide it.
        template.logNanos.add(logNanos, 1.0 / ofClient);
      }
    }

    /**
     * The request is still at work after this time. If that is enough to call its path and client
     * slow, it counts now, since a request that hangs may never finish.
     *
     * @return whether it counted
     */
    public boolean isTaking(long nanos) {
      double logSlowness = Math.log((double) nanos) - template.logNanos.value();
      boolean overdue = template.logNanos.isMeasured() && logSlowness > 2 * LOG_SLOW;
      if (overdue) {
        note(pathKey, logSlowness);
        note(clientKey, logSlowness);
      }
      return overdue;
    }
  }

  private final @Nullable Slot[] slots = new Slot[SLOTS];
  private final Hasher64 hasher;
  private final TemplateTree templates;

  /** The seed keeps outsiders from choosing keys that share a slot. */
  public Blame(long seed, long now) {
    hasher = Hashing.komihash5_0(seed);
    templates = new TemplateTree(now);
  }

  /** Counts a request, and tells what it is like. */
  public Entry arrive(String method, String path, Client client, long now) {
    Template template = templates.find(method.equals("HEAD") ? "GET" : method, path, now);
    template.seenAt = now;
    return new Entry(template, path, client, now);
  }

  private int count(long key, long now) {
    Slot slot = slotOf(key);
    if (slot.key != key) {
      if (slot.get(now) > 1) {
        slot.add(-1, now);
        return 1;
      }
      slot.key = key;
      slot.logSlowness = 0;
      return slot.add(1 - slot.get(now), now);
    }
    return slot.add(1, now);
  }

  /** A key that makes most of its template's requests is no outlier: the template is slow. */
  private boolean isSlow(long key, int ofKey, int ofTemplate) {
    Slot slot = slotOf(key);
    return slot.key == key && slot.logSlowness > LOG_SLOW && 2 * ofKey < ofTemplate;
  }

  private void note(long key, double logSlowness) {
    Slot slot = slotOf(key);
    if (slot.key == key) {
      slot.logSlowness = (slot.logSlowness + logSlowness) / 2;
    }
  }

  private Slot slotOf(long key) {
    int index = (int) key & (SLOTS - 1);
    Slot slot = slots[index];
    if (slot == null) {
      slot = new Slot();
      slots[index] = slot;
    }
    return slot;
  }
}
