package io.governor.tomcat;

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
  /** How much each place that an address holds counts against its next. */
  enum Claim {
    /** A proxy's own, or an unlimited client's. */
    SPARED(0),
    /** Its body flows, or the client waits to be asked for it. */
    FLOWING(1),
    /** Little has come yet, and it loses nothing by waiting for more without a worker. */
    TRICKLING(64);

    private final int weight;

    Claim(int weight) {
      this.weight = weight;
    }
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

  synchronized @Nullable Place take(Address client, Claim claim, int places) {
    Address address = client.subscriber();
    if ((long) heldBy.getOrDefault(address, 0) * claim.weight >= places - taken) {
      return null;
    }
    heldBy.merge(address, 1, Integer::sum);
    taken++;
    return new Place(address);
  }

  synchronized int taken() {
    return taken;
  }

  private synchronized void giveBack(Address address) {
    heldBy.computeIfPresent(address, (same, held) -> held == 1 ? null : held - 1);
    taken--;
  }
}
