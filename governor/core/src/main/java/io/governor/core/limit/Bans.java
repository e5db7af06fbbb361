package io.governor.core.limit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import io.governor.core.time.Ticker;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clients that one limit has banned. A check reads only this node's memory, even for a shared
 * limit. When the table is full it keeps the bans of those who come most often. Thread-safe.
 */
public final class Bans {
  public static final int MOST = 20_000;

  /** How many replaced rules are remembered for the bans that they may have lifted. */
  private static final int MOST_FORMER_RULES = 16;

  /** A ban as people read it. */
  public record Shown(String whom, Duration left) {}

  /** A client's key as people read it, and the address that it came from. */
  private record Offender(String name, Address address) {}

  /** The offender is null for another node's ban, until its client comes here. */
  private record Ban(long since, long lengthNanos, @Nullable Offender whom) {}

  /**
   * A rule that an edit has replaced. It is kept because only a request can show whether its client
   * was in a spared group, and that request may come after further edits.
   */
  private record FormerRule(BanRule rule, long until) {}

  private final String limit;
  private final Ticker ticker;
  private final Counts offences;
  private final Cache<Long, Ban> bans;
  private final AtomicLong lastEnd = new AtomicLong(Long.MIN_VALUE);
  private volatile Terms terms;
  private volatile List<FormerRule> formerRules = List.of();
  private volatile @Nullable BanFeed feed;

  private record Terms(BanRule rule, Allowance offences) {
    Terms(BanRule rule) {
      this(rule, new Allowance(Algorithm.FIXED_WINDOW, rule.after(), rule.after().count()));
    }
  }

  Bans(String limit, BanRule rule, Ticker ticker, Counts offences) {
    this.limit = limit;
    this.ticker = ticker;
    this.offences = offences;
    terms = new Terms(rule);
    bans =
        Caffeine.newBuilder()
            .maximumSize(MOST)
            .expireAfter(Expiry.<Long, Ban>writing((id, ban) -> Duration.ofNanos(leftOf(ban))))
            .ticker(ticker::nanos)
            .executor(Runnable::run)
            .build();
  }

  public boolean isEmpty() {
    return ticker.nanos() >= lastEnd.get();
  }

  /** The refusal for a client that is banned; null for any other. */
  public @Nullable Refusal check(Request request, Client client, Clients clients) {
    if (isEmpty()) {
      return null;
    }
    BanRule rule = terms.rule();
    long id = idOf(rule.key().of(request, client, ""));
    Ban ban = bans.getIfPresent(id);
    long left = ban == null ? 0 : leftOf(ban);
    if (ban == null || left == 0) {
      return null;
    }
    if (rule.spares(request, client, clients) || wasExcepted(ban, request, client)) {
      lift(id);
      return null;
    }
    if (ban.whom() == null) {
      bans.put(id, new Ban(ban.since(), ban.lengthNanos(), offender(request, client)));
    }
    return new Refusal(Layer.LIMIT, limit, Reason.BANNED, left);
  }

  /** The limit has refused the client, who is banned if that is once too often. */
  public void noteRefusal(Request request, Client client, Clients clients) {
    Terms now = terms;
    BanRule rule = now.rule();
    if (rule.spares(request, client, clients) || check(request, client, clients) != null) {
      return;
    }
    String key = rule.key().of(request, client, "");
    if (offences.charge(key, now.offences(), 1, 0).remaining() > 0) {
      return;
    }
    offences.giveBack(key, now.offences(), now.offences().capacity());
    long id = idOf(key);
    add(id, 0, offender(request, client));
    BanFeed others = feed;
    if (others != null) {
      others.announce(id, rule.length().toNanos());
    }
  }

  /** The bans in force, the latest first. */
  public List<Shown> inForce() {
    return bans.asMap().values().stream()
        .filter(ban -> leftOf(ban) > 0)
        .sorted(Comparator.comparingLong(Ban::since).reversed())
        .map(
            ban ->
                new Shown(
                    ban.whom() == null ? "a client of another node" : ban.whom().name(),
                    Duration.ofNanos(leftOf(ban))))
        .toList();
  }

  /** How many bans are in force, but for any that have ended in the last second or so. */
  public long count() {
    bans.cleanUp();
    return bans.estimatedSize();
  }

  /**
   * Lifts the bans of the addresses that the conf spares. A ban on a member of any other spared
   * group is lifted at that client's next request.
   */
  void liftSpared(Clients clients) {
    bans.asMap()
        .forEach(
            (id, ban) -> {
              if (ban.whom() != null && terms.rule().spares(ban.whom().address(), clients)) {
                lift(id);
              }
            });
  }

  /** An edit can shorten or lift the bans in force, and no later edit undoes that. */
  void adopt(BanRule rule) {
    BanRule old = terms.rule();
    remember(old);
    terms = new Terms(rule);
    if (!rule.length().equals(old.length())) {
      shortenTo(Math.min(rule.length().toNanos(), old.length().toNanos()));
    }
  }

  void share(SharedStore store) {
    feed =
        store.bans(
            limit,
            new BanFeed.Listener() {
              @Override
              public void banned(long id, long ageNanos) {
                add(id, ageNanos, null);
              }

              @Override
              public void lifted(long id) {
                bans.invalidate(id);
              }
            });
  }

  /** An edit has ended all bans, so no node that starts later may hear of them. */
  void close() {
    BanFeed open = feed;
    if (open != null) {
      open.dropOlderThan(0);
      open.close();
    }
  }

  private Offender offender(Request request, Client client) {
    return new Offender(terms.rule().key().shown(request, client, ""), client.address());
  }

  private void lift(long id) {
    BanFeed others = feed;
    if (bans.asMap().remove(id) != null && others != null) {
      others.lift(id, terms.rule().length().toNanos());
    }
  }

  private void add(long id, long ageNanos, @Nullable Offender whom) {
    var ban = new Ban(ticker.nanos() - ageNanos, terms.rule().length().toNanos(), whom);
    // A node also hears its own announcement, which names no client. The entry that does stays.
    bans.asMap().merge(id, ban, (old, fresh) -> whom == null && leftOf(old) > 0 ? old : fresh);
    lastEnd.accumulateAndGet(ban.since() + ban.lengthNanos(), Math::max);
  }

  private void remember(BanRule replaced) {
    long now = ticker.nanos();
    long oldest = bans.asMap().values().stream().mapToLong(Ban::since).min().orElse(now);
    formerRules =
        Stream.concat(Stream.of(new FormerRule(replaced, now)), formerRules.stream())
            .filter(former -> former.until() > oldest && !former.rule().except().isEmpty())
            .limit(MOST_FORMER_RULES)
            .toList();
  }

  private boolean wasExcepted(Ban ban, Request request, Client client) {
    for (FormerRule former : formerRules) {
      if (former.until() > ban.since() && former.rule().excepts(request, client)) {
        return true;
      }
    }
    return false;
  }

  private void shortenTo(long nanos) {
    bans.asMap()
        .replaceAll(
            (id, ban) -> new Ban(ban.since(), Math.min(ban.lengthNanos(), nanos), ban.whom()));
    BanFeed others = feed;
    if (others != null) {
      others.dropOlderThan(nanos);
    }
  }

  private long leftOf(Ban ban) {
    return Math.max(0, ban.since() + ban.lengthNanos() - ticker.nanos());
  }

  /**
   * Hashes a key to an id that is the same on every node. The hash is cryptographic, so that nobody
   * can make up a key with another's id.
   */
  private static long idOf(String key) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
      return ByteBuffer.wrap(hash).getLong() >>> 12;
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
