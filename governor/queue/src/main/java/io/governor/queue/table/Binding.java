package io.governor.queue.table;

import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A queue's rule with the things it names. A reload replaces it whole.
 *
 * @param inForce false once the conf has lost the queue, or Governor has stopped
 */
record Binding(QueueRule rule, DataSource database, @Nullable Pace pace, boolean inForce) {
  Binding withdrawn() {
    return new Binding(rule, database, pace, false);
  }
}
