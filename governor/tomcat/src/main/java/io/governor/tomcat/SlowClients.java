package io.governor.tomcat;

import io.governor.core.admission.Admission;
import io.governor.core.client.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Judges, for one sweep, the clients that the server waits for. A slow one is borne with, unless it
 * keeps others out and no address has more that do, or it is surely below a written floor.
 */
final class SlowClients {
  /** A connection to close, and what for. */
  record Culprit(GovernedSocket socket, Offence offence) {}

  private record Suspect(Culprit culprit, boolean isOutOfTime) {}

  private final SendQueues kernel = new SendQueues();
  private final List<Culprit> belowExactFloor = new ArrayList<>();
  private final Map<Address, List<Suspect>> inTheWay = new HashMap<>();
  private final ConnectionRules rules;
  private final boolean outOfThreads;
  private final boolean uploadsWait;

  SlowClients(ConnectionRules rules, boolean outOfThreads, boolean uploadsWait) {
    this.rules = rules;
    this.outOfThreads = outOfThreads;
    this.uploadsWait = uploadsWait;
  }

  /** A client that has no time left, and whose body the server waits for. */
  void addSender(GovernedSocket socket, @Nullable Admission admission) {
    var culprit = new Culprit(socket, Offence.SLOW_BODY);
    if (rules.body().isExact()) {
      belowExactFloor.add(culprit);
    } else if (uploadsWait || keepsOthersOut(admission)) {
      suspect(new Suspect(culprit, /* isOutOfTime= */ true), admission);
    }
  }

  /** A client that a worker waits to write to. */
  void addReader(GovernedSocket socket, Reader reader, @Nullable Admission admission) {
    var culprit = new Culprit(socket, Offence.SLOW_READING);
    if (rules.response().isExact() && reader.isSlow(() -> socket.undelivered(kernel))) {
      belowExactFloor.add(culprit);
    } else if ((reader.looksSlow() || reader.isStill()) && keepsOthersOut(admission)) {
      suspect(new Suspect(culprit, reader.looksSlow()), admission);
    }
  }

  /** While they have time, as many of one address's may stand in the way as it may have uploads. */
  List<Culprit> toCut() {
    int share = Math.max(1, rules.uploads() / 2);
    var cut = new ArrayList<>(belowExactFloor);
    int most = inTheWay.values().stream().mapToInt(List::size).max().orElse(0);
    for (List<Suspect> held : inTheWay.values()) {
      for (int i = 0; i < held.size(); i++) {
        if (i >= share || (held.size() == most && held.get(i).isOutOfTime())) {
          cut.add(held.get(i).culprit());
        }
      }
    }
    return cut;
  }

  private boolean keepsOthersOut(@Nullable Admission admission) {
    return outOfThreads || (admission != null && admission.keepsOthersOut());
  }

  private void suspect(Suspect suspect, @Nullable Admission admission) {
    Address client =
        admission == null ? suspect.culprit().socket().peer : admission.client().address();
    inTheWay.computeIfAbsent(client.subscriber(), first -> new ArrayList<>()).add(suspect);
  }
}
