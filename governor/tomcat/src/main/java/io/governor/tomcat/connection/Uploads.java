package io.governor.tomcat.connection;

import io.governor.core.client.Address;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The places for requests that run while their body is still on its way, since each may keep a
 * worker waiting. Thread-safe. The table has no more addresses than there are places.
 *
 * <p>An address gets a place while it holds fewer than are free, as a switch shares its buffer
 * among ports by a dynamic threshold. So one address gets half, any number of them leave some, and
 * whoever holds none is let in while there is any.
 */
final class Uploads {
  /** One in so many places is open to a body that arrives very slowly. */
  private static final int PLACES_FOR_A_TRICKLE = 32;

  /** Longer than the pause of an upload that waits, so that one which keeps asking always shows. */
  private static final long WANTED_NANOS = 1_000_000_000;

  /** On what ground a request asks for a place. */
  enum Claim {
    /** A proxy's own, or an unlimited client's: it may have any free place. */
    SPARED,
    /** Its body flows, or the client waits to be asked for it. */
    FLOWING,
    /**
     * Little of its body has come. It would hold a permit while it waits for the rest, and all that
     * it loses by being parked is an early refusal. So it gets a place only while there are few
     * other uploads.
     */
    TRICKLING
  }

  /** One place. Safe to close twice. */
  final class Place implements AutoCloseable {
    private final Address address;
    private final AtomicBoolean held = new AtomicBoolean(true);

    private Place(Address address) {
      this.address = address;
    }

    @Override
    public void close() {
      if (held.getAndSet(false)) {
        giveBack(address);
      }
    }
  }

  /** The requests that are parked until their body or a place comes. */
  final AtomicInteger waiting = new AtomicInteger();

  private final Map<Address, Integer> heldBy = new HashMap<>();
  private int taken;
  private volatile long wantedUntil = System.nanoTime();

  synchronized @Nullable Place take(Address client, Claim claim, int places) {
    Address address = client.subscriber();
    boolean fits =
        switch (claim) {
          case SPARED -> taken < places;
          case FLOWING -> heldBy.getOrDefault(address, 0) < places - taken;
          case TRICKLING -> taken < Math.max(1, places / PLACES_FOR_A_TRICKLE);
        };
    if (!fits) {
      if (claim != Claim.TRICKLING) {
        noteWanted();
      }
      return null;
    }
    heldBy.merge(address, 1, Integer::sum);
    taken++;
    return new Place(address);
  }

  /** Notes that an upload has found no place. */
  void noteWanted() {
    wantedUntil = System.nanoTime() + WANTED_NANOS;
  }

  boolean areWanted() {
    return System.nanoTime() - wantedUntil < 0;
  }

  synchronized int taken() {
    return taken;
  }

  private synchronized void giveBack(Address address) {
    heldBy.computeIfPresent(address, (same, held) -> held == 1 ? null : held - 1);
    taken--;
  }
}
