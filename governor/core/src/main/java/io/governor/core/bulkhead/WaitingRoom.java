package io.governor.core.bulkhead;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The one cap on waiting requests, whatever they wait for. A parked request costs heap and a
 * blocked one a thread, so when the room is full a request is refused instead. Thread-safe.
 */
public final class WaitingRoom {
  private final AtomicInteger taken = new AtomicInteger();
  private volatile int places;

  public WaitingRoom(int places) {
    this.places = places;
  }

  public boolean tryEnter() {
    int most = places;
    return taken.getAndUpdate(now -> now < most ? now + 1 : now) < most;
  }

  public void leave() {
    taken.decrementAndGet();
  }

  /** Those who wait already keep their places. */
  public void resize(int places) {
    this.places = places;
  }

  public int places() {
    return places;
  }

  public int taken() {
    return taken.get();
  }
}
