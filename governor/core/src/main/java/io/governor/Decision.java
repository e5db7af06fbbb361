package io.governor;

import io.governor.core.conf.Words;
import io.governor.core.http.Refusal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a limit or a bulkhead: a permit or a refusal. Close it when the work is done. That
 * frees the permit of a bulkhead or of a {@code concurrent} limit; a plain rate has nothing to
 * free. Thread-safe, and safe to close twice.
 */
public final class Decision implements AutoCloseable {
  private final @Nullable Refusal refusal;
  private final Runnable release;

  Decision(@Nullable Refusal refusal, Runnable release) {
    this.refusal = refusal;
    this.release = release;
  }

  /** {@return whether the work may go ahead} */
  public boolean admitted() {
    return refusal == null;
  }

  /** {@return how long until it is worth asking again; zero if admitted, or if it never is} */
  public Duration retryAfter() {
    return refusal == null || !refusal.reason().isTemporary()
        ? Duration.ZERO
        : Duration.ofNanos(refusal.retryAfterNanos());
  }

  /**
   * {@return why it was refused, such as <code>over-rate</code> or <code>queue-full</code>; empty
   * if admitted}
   */
  public String reason() {
    return refusal == null ? "" : Words.of(refusal.reason());
  }

  @Override
  public void close() {
    release.run();
  }

  @Override
  public String toString() {
    return refusal == null
        ? "admitted"
        : "refused by %s %s: %s".formatted(Words.of(refusal.layer()), refusal.rule(), reason());
  }
}
