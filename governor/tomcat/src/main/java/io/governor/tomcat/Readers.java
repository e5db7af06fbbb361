package io.governor.tomcat;

import io.governor.core.admission.Admission;
import io.governor.core.client.Address;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Judges, for one sweep, the clients that workers wait to write to. A {@link Reader} has the
 * benefit of the doubt for as long as what its request holds keeps nobody out.
 */
final class Readers {
  private final SendQueues kernel = new SendQueues();
  private final Map<Address, Integer> stillByClient = new HashMap<>();
  private final int share;
  private final boolean outOfThreads;

  /** The share is how many of one address's readers may stand still in the way of others. */
  Readers(int share, boolean outOfThreads) {
    this.share = share;
    this.outOfThreads = outOfThreads;
  }

  boolean isTooSlow(Reader reader, GovernedSocket socket, @Nullable Admission admission) {
    if (!reader.looksSlow() && !reader.isStill()) {
      return false;
    }
    if (outOfThreads || (admission != null && admission.keepsOthersOut())) {
      Address client = admission == null ? socket.peer : admission.client().address();
      return reader.looksSlow()
          || stillByClient.merge(client.subscriber(), 1, Integer::sum) > share;
    }
    return reader.isSlow(() -> socket.undelivered(kernel));
  }
}
