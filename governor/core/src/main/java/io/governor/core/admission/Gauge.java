package io.governor.core.admission;

import io.governor.core.conf.Origin;
import java.util.function.LongSupplier;

/**
 * One of the server's own layers, such as its connections: its use against its budget.
 *
 * @param name {@code connections}, {@code threads} or {@code backlog}, the requests that queue for
 *     a thread
 * @param origin the conf line that sets the budget, if one does
 */
public record Gauge(String name, LongSupplier used, long budget, Origin origin) {
  /** The origin of a budget that the container's own settings give, and the conf cannot change. */
  public static final Origin CONTAINER = new Origin("the container", 0);
}
