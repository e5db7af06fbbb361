package io.governor.core.admission;

import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts how one request ends: as served, refused, failed or abandoned. */
final class Ending {
  private final Call call;
  private boolean refusedByPool;
  private boolean failed;

  Ending(Call call) {
    this.call = call;
  }

  void noteFailure() {
    failed = true;
  }

  void refused(Refused refused) {
    Supplier<String> key = refused.key();
    call.observer()
        .refused(refused.refusal(), false, key != null ? key : call.client().address()::key);
  }

  /** Counts it once, however often the failure is reported. */
  void refusedByPool(Refusal refusal) {
    if (!refusedByPool) {
      refusedByPool = true;
      refused(new Refused(refusal));
    }
  }

  void abandoned(@Nullable Refusal awaited) {
    call.enforcement().observer().abandoned(awaited);
  }

  void answered(@Nullable String bulkhead, long latencyNanos) {
    if (refusedByPool) {
      return; // It has been counted as refused.
    }
    if (failed) {
      call.enforcement().observer().failed();
    } else {
      call.enforcement().observer().served(bulkhead, latencyNanos);
    }
  }
}
