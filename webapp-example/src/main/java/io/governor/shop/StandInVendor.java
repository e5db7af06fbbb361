package io.governor.shop;

import io.governor.queue.BatchHandler;
import io.governor.queue.Item;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Plays a text message vendor that takes 400 calls in any second and silently drops the rest. */
final class StandInVendor implements BatchHandler<Item> {
  private static final int PER_SECOND = 400;

  record Tally(long sent, long dropped) {}

  private final LongSupplier nanos;
  private final Deque<Long> lastSecond = new ArrayDeque<>();
  private long sent;
  private long dropped;

  StandInVendor(LongSupplier nanos) {
    this.nanos = nanos;
  }

  @Override
  public synchronized void handle(List<Item> texts) {
    long now = nanos.getAsLong();
    while (!lastSecond.isEmpty() && now - lastSecond.getFirst() >= TimeUnit.SECONDS.toNanos(1)) {
      lastSecond.removeFirst();
    }
    int taken = Math.min(texts.size(), PER_SECOND - lastSecond.size());
    lastSecond.addAll(Collections.nCopies(taken, now));
    sent += taken;
    dropped += texts.size() - taken;
  }

  synchronized Tally tally() {
    return new Tally(sent, dropped);
  }
}
