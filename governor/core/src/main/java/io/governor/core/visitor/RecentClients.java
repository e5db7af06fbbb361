package io.governor.core.visitor;

import com.dynatrace.hash4j.hashing.Hasher64;
import io.governor.core.bulkhead.PageLoad;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.http.Request;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Who has been served pages lately, by address, and by session or account. This is how visitors are
 * known who came in calm, and so have no cookie.
 *
 * <p>The table has a fixed size, and a new key takes the older of its two slots. Any thread may use
 * it. Threads that race may lose a count, or let one more visitor of an address in.
 */
final class RecentClients {
  private static final int SLOTS = 1 << 16;

  /** An address that has had more pages than this does not tell how many one visitor has. */
  private static final int MOST_PAGES_OF_ONE = 16;

  /** The sums over all addresses are halved at this many addresses. */
  private static final int MEMORY = 4096;

  /** One address, session or account. */
  static final class Known {
    final long key;
    final long since;
    long seenAt;
    int requests;

    /** Where its visit began. */
    @Nullable PageLoad landing;

    /** How many pages it was served without a cookie, and how many cookies it has had for them. */
    private int pages;

    private int claimed;

    private Known(long key, long now) {
      this.key = key;
      since = now;
      seenAt = now;
    }
  }

  private final @Nullable Known[] slots = new Known[SLOTS];
  private final Hasher64 hasher;

  // They start as if each of a few addresses had had one page.
  private double allPages = MOST_PAGES_OF_ONE;
  private double allAddresses = MOST_PAGES_OF_ONE;

  RecentClients(Hasher64 hasher) {
    this.hasher = hasher;
  }

  long keyOf(Client client) {
    Address subscriber = client.address().subscriber();
    return hasher.hashLongLongToLong(subscriber.high(), subscriber.low());
  }

  /** The key of the request's account or session, or 0 if it has neither. */
  long personalKeyOf(Request request, Client client) {
    String name = client.account();
    name = name != null ? name : request.cookie("JSESSIONID");
    name = name != null ? name : request.cookie("SESSION");
    return name == null ? 0 : hasher.hashCharsToLong(name);
  }

  @Nullable Known find(long key, long idleNanos, long now) {
    int index = (int) key & (SLOTS - 1);
    Known known = slots[index];
    known = known != null && known.key == key ? known : slots[index ^ 1];
    return known != null && known.key == key && now - known.seenAt < idleNanos ? known : null;
  }

  Known add(long key, long now) {
    int index = (int) key & (SLOTS - 1);
    Known first = slots[index];
    Known second = slots[index ^ 1];
    boolean takesFirst =
        first == null || first.key == key || (second != null && first.seenAt - second.seenAt < 0);
    var known = new Known(key, now);
    slots[takesFirst ? index : index ^ 1] = known;
    return known;
  }

  /** The address has been served a page, by which one of its users can be known later. */
  void notePage(Known address) {
    if (address.pages++ < MOST_PAGES_OF_ONE) {
      allPages++;
    }
    if (address.pages == 1 && ++allAddresses > MEMORY) {
      allAddresses /= 2;
      allPages /= 2;
    }
  }

  /** Whether the address has had more visitors, going by its pages, than have got a cookie. */
  boolean hasUnclaimedVisitor(Known address) {
    return address.claimed == 0
        ? address.pages > 0
        : address.claimed + 1 <= address.pages * allAddresses / allPages;
  }

  void claimVisitor(Known address) {
    address.claimed++;
  }

  void clear() {
    Arrays.fill(slots, null);
  }
}
