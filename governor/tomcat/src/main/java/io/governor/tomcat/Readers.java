package io.governor.tomcat;

import io.governor.core.admission.Admission;
import io.governor.core.client.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Judges, for one sweep, the clients that workers wait to write to. A {@link Reader} has the
 * benefit of the doubt, unless it keeps others out and no address has more that do.
 */
final class Readers {
  private record Doubtful(GovernedSocket socket, Reader reader) {}

  private final SendQueues kernel = new SendQueues();
  private final List<GovernedSocket> slow = new ArrayList<>();
  private final Map<Address, List<Doubtful>> inTheWay = new HashMap<>();
  private final boolean outOfThreads;

  Readers(boolean outOfThreads) {
    this.outOfThreads = outOfThreads;
  }

  void add(GovernedSocket socket, Reader reader, @Nullable Admission admission) {
    if (reader.isSlow(() -> socket.undelivered(kernel))) {
      slow.add(socket);
    } else if ((reader.looksSlow() || reader.isStill())
        && (outOfThreads || (admission != null && admission.keepsOthersOut()))) {
      Address client = admission == null ? socket.peer : admission.client().address();
      inTheWay
          .computeIfAbsent(client.subscriber(), first -> new ArrayList<>())
          .add(new Doubtful(socket, reader));
    }
  }

  /** The share is how many of one address's readers may stand in the way while they have time. */
  List<GovernedSocket> toCut(int share) {
    var cut = new ArrayList<>(slow);
    int most = inTheWay.values().stream().mapToInt(List::size).max().orElse(0);
    for (List<Doubtful> held : inTheWay.values()) {
      for (int i = 0; i < held.size(); i++) {
        if (i >= share || (held.size() == most && held.get(i).reader().looksSlow())) {
          cut.add(held.get(i).socket());
        }
      }
    }
    return cut;
  }
}
