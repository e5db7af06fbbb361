package io.governor.tomcat.connection;

import io.governor.core.admission.Admission;
import io.governor.core.client.Address;
import io.governor.tomcat.budget.ConnectionRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Picks, for one sweep, the slow clients to disconnect. One is disconnected if it is surely below a
 * minimum rate that the conf sets, or if it keeps other requests out and no other address has more
 * such connections.
 */
final class SlowClients {
  /** A connection to close, and what for. */
  record Violator(GovernedSocket socket, Violation violation) {}

  private record Suspect(Violator violator, boolean isOutOfTime) {}

  private final SendQueues kernel = new SendQueues();
  private final List<Violator> belowExactRate = new ArrayList<>();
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
    var violator = new Violator(socket, Violation.SLOW_BODY);
    if (rules.body().isExact()) {
      belowExactRate.add(violator);
    } else if (uploadsWait || keepsOthersOut(admission)) {
      suspect(new Suspect(violator, /* isOutOfTime= */ true), admission);
    }
  }

  /** A client that a worker waits to write to. */
  void addReader(GovernedSocket socket, ReadProgress reader, @Nullable Admission admission) {
    var violator = new Violator(socket, Violation.SLOW_READING);
    if (rules.response().isExact() && reader.isSlow(() -> socket.undelivered(kernel))) {
      belowExactRate.add(violator);
    } else if ((reader.looksSlow() || reader.isStill()) && keepsOthersOut(admission)) {
      suspect(new Suspect(violator, reader.looksSlow()), admission);
    }
  }

  /**
   * The connections to close. Until their grace period is over, an address may keep others out with
   * as many slow connections as it may have uploads.
   */
  List<Violator> toCut() {
    int share = Math.max(1, rules.uploads() / 2);
    var cut = new ArrayList<>(belowExactRate);
    int most = inTheWay.values().stream().mapToInt(List::size).max().orElse(0);
    for (List<Suspect> held : inTheWay.values()) {
      for (int i = 0; i < held.size(); i++) {
        if (i >= share || (held.size() == most && held.get(i).isOutOfTime())) {
          cut.add(held.get(i).violator());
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
        admission == null ? suspect.violator().socket().peer : admission.client().address();
    inTheWay.computeIfAbsent(client.subscriber(), first -> new ArrayList<>()).add(suspect);
  }
}
