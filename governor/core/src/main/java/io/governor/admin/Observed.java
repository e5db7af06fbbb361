package io.governor.admin;

import io.governor.core.admission.Gauge;
import io.governor.core.admission.Layers;
import io.governor.core.conf.ConfStatus;
import io.governor.queue.QueueStatistics;
import java.util.List;
import java.util.SortedMap;

/** The running system, as it is now. Any thread may ask, and no answer waits for the network. */
public interface Observed {
  Layers layers();

  ConfStatus confStatus();

  /** The server's own layers, which lie ahead of Governor's. */
  List<Gauge> gauges();

  /** Whether every application has started, and none is draining. */
  boolean isReady();

  SortedMap<String, QueueStatistics> queues();
}
