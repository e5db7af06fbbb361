package io.governor.core.gate;

import java.util.concurrent.atomic.AtomicBoolean;

/** One use of a hidden path, already spent. Thread-safe. */
public final class Pass {
  private final AtomicBoolean held = new AtomicBoolean(true);
  private final SpentRecord record;
  private final String id;

  Pass(SpentRecord record, String id) {
    this.record = record;
    this.id = id;
  }

  /** Makes the use good again, as the application never saw it. Safe to call twice. */
  public void giveBack() {
    if (held.getAndSet(false)) {
      record.giveBack(id);
    }
  }
}
