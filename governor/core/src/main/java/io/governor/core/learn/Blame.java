package io.governor.core.learn;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how often each path and each client of a template has asked lately, and how long that
 * took, to find those that stand out. Any thread may count a request. There is no lock: threads
 * that race for a slot may lose a count, which does no harm to an estimate.
 *
 * <p>The table has a fixed size. A key that finds its slot taken wears the other's count down by
 * one, and moves in once that is spent. So a flood of keys that are seen once cannot push out the
 * few that matter.
 */
public final class Blame {
  /** A count is about that of this much time, since it halves every four seconds. */
  public static final double MEMORY_NANOS = 6e9;

  private static final int SLOTS = 1 << 16;

  /**
   * A client is busy if it asks this many times as often as is typical, and very busy at its cube.
   */
  private static final double LOG_BUSY = Math.log(4);

  /** Slow clients who make under one in so many of a template's requests are put down to chance. */
  private static final int FEW = 1000;

  /** A key is slow if its requests take this many times as long as is typical. */
  private static final double LOG_SLOW = Math.log(4);

  /** A key's slowness moves this part of the way to that of its latest request. */
  private static final double LATEST_WEIGHT = 2.0 / 3;

  private static final class Slot extends RecentCount {
    long key;

    /** Whether any of its requests has been timed. */
    boolean tried;

    /** The logarithm of how many times longer than typical its last few requests took. */
    double logSlowness;

    /** What a client's latest request was taken for. */
    Outlier outlier = Outlier.NONE;
  }

  /** One request, as the table knows it. */
  public final class Entry {
    public final Template template;
    public final Outlier outlier;
    private final long addressKey;
    private final long pathKey;
    private final long clientKey;
    private final int ofClient;

    private Entry(Template template, String path, Client client, long visitor, long now) {
      this.template = template;
      long salt = template.match().hashCode();
      Address subscriber = client.address().subscriber();
      addressKey =
          visitor != 0 ? visitor : hasher.hashLongLongToLong(subscriber.high(), subscriber.low());
      String account = client.account();
      clientKey = (account == null ? addressKey : hasher.hashCharsToLong(account)) + salt;
      pathKey = hasher.hashCharsToLong(path) - salt;

      int ofTemplate = template.requests.add(1, now);
      int ofPath = count(pathKey, now);
      int ofAddress = count(addressKey + salt, now);
      ofClient = account == null ? ofAddress : count(clientKey, now);
      // Invented accounts do not hide a busy address, nor does a busy address hide its quiet users.
      double logAsked = Math.log((double) ofAddress * ofClient) / 2;
      double logBusy = logAsked - template.logAsked.value();
      if (template.hotPaths != null && template.hotPaths.count(pathKey)) {
        outlier = new Outlier(Outlier.Kind.HOT_PATH, path);
      } else if (isSlow(pathKey, ofPath, ofTemplate) || isSlow(clientKey, ofClient, ofTemplate)) {
        outlier = Outlier.SLOW;
        template.fromSlowClients.add(1, now);
      } else if (logBusy < LOG_BUSY
          && isUntried(clientKey)
          && template.fromSlowClients.get(now) > 1 + ofTemplate / FEW) {
        outlier = Outlier.UNTRIED;
      } else {
        outlier =
            logBusy < LOG_BUSY
                ? Outlier.NONE
                : logBusy < 3 * LOG_BUSY ? Outlier.BUSY : Outlier.VERY_BUSY;
      }
      Slot slot = slotOf(clientKey);
      if (slot.key == clientKey) {
        slot.outlier = outlier;
        learnTypical(template.logAsked, logAsked, LOG_BUSY, true);
      }
    }

    /** What the request is taken for now, if a later one has shown its client to be greedy. */
    public Outlier reconsidered() {
      Slot slot = slotOf(clientKey);
      Outlier later = slot.outlier;
      boolean tellsMore = outlier.isGreedy() ? later.kind() == Outlier.Kind.SLOW : later.isGreedy();
      return slot.key == clientKey && outlier.path() == null && tellsMore ? later : outlier;
    }

    /** Counts a refusal, and tells how many the address has had lately. */
    public int countRefusal(long now) {
      return count(addressKey, now);
    }

    /** The request has done its work in this time, and has held connections for so much of it. */
    public void took(long nanos, long connectionNanos) {
      double logSlowness = logSlownessOf(nanos, connectionNanos);
      boolean known = !isUntried(clientKey);
      note(pathKey, logSlowness);
      note(clientKey, logSlowness);
      Outlier.Kind kind = reconsidered().kind();
      if (kind != Outlier.Kind.SLOW && kind != Outlier.Kind.HOT_PATH) {
        learnTypical(template.logNanos, logOf(nanos), LOG_SLOW, known);
        if (connectionNanos > 0) {
          learnTypical(template.logConnectionNanos, logOf(connectionNanos), LOG_SLOW, known);
        }
      }
    }

    /** The same of a request that is still at work. It counts now, since it may never finish. */
    public void isTaking(long nanos, long connectionNanos) {
      double atLeast = LATEST_WEIGHT * logSlownessOf(nanos, connectionNanos);
      raise(pathKey, atLeast);
      raise(clientKey, atLeast);
    }

    /** A long query stands out even in a request that spends most of its time elsewhere. */
    private double logSlownessOf(long nanos, long connectionNanos) {
      double ofAll = logOver(template.logNanos, nanos);
      return connectionNanos > 0
          ? Math.max(ofAll, logOver(template.logConnectionNanos, connectionNanos))
          : ofAll;
    }

    /**
     * What is typical goes by clients, so that a few who ask a lot do not decide it. One who is
     * well above it moves it only a little, and less again if the client is no stranger.
     */
    private void learnTypical(Mean typical, double log, double logLimit, boolean known) {
      double excess = typical.isMeasured() ? Math.max(0, log - typical.value() - logLimit / 2) : 0;
      typical.add(log - excess, (known && excess > 0 ? 0.25 : 1.0) / ofClient);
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
    return arrive(method, path, client, 0, now);
  }

  /** The same, for a visitor whose cookie stands for the address, unless that is 0. */
  public Entry arrive(String method, String path, Client client, long visitor, long now) {
    Template template = templateOf(method, path, now);
    return new Entry(template, path, client, visitor, template.see(now));
  }

  public Template templateOf(String method, String path, long now) {
    return templates.find(method.equals("HEAD") ? "GET" : method, path, now);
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
      slot.tried = false;
      slot.outlier = Outlier.NONE;
      return slot.add(1 - slot.get(now), now);
    }
    return slot.add(1, now);
  }

  /** A key that makes most of its template's requests is no outlier: the template is slow. */
  private boolean isSlow(long key, int ofKey, int ofTemplate) {
    Slot slot = slotOf(key);
    return slot.key == key && slot.logSlowness > LOG_SLOW && 2 * (ofKey - 1) < ofTemplate;
  }

  private boolean isUntried(long key) {
    Slot slot = slotOf(key);
    return slot.key != key || !slot.tried;
  }

  private void note(long key, double logSlowness) {
    Slot slot = slotOf(key);
    if (slot.key == key) {
      slot.logSlowness += (logSlowness - slot.logSlowness) * LATEST_WEIGHT;
      slot.tried = true;
    }
  }

  private void raise(long key, double logSlowness) {
    Slot slot = slotOf(key);
    if (slot.key == key && logSlowness > Math.max(LOG_SLOW, slot.logSlowness)) {
      slot.logSlowness = logSlowness;
    }
  }

  private static double logOver(Mean typical, long nanos) {
    return typical.isMeasured() ? logOf(nanos) - typical.value() : 0;
  }

  private static double logOf(long nanos) {
    return Math.log((double) Math.max(1, nanos));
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
