package io.governor;

import io.governor.queue.DurableQueue;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;

/**
 * The limits, bulkheads, pools and queues of one conf. Saving the conf changes them while they are
 * in use. Thread-safe.
 *
 * <pre>{@code
 * try (Governor governor = Governor.load(Path.of("governor.conf"))) {
 *   if (governor.limit("per-buyer").tryAcquire("ana").admitted()) { ... }
 * }
 * }</pre>
 *
 * <p>A governed web application does not load its own, but shares the one in front of it:
 *
 * <pre>{@code
 * Governor governor = (Governor) servletContext.getAttribute(Governor.class.getName());
 * }</pre>
 */
public final class Governor implements AutoCloseable {
  private final Node node;
  private final boolean ownsNode;

  private Governor(Node node, boolean ownsNode) {
    this.node = node;
    this.ownsNode = ownsNode;
  }

  /**
   * Starts a Governor, which the caller closes.
   *
   * @param conf the conf file
   * @return the running Governor
   * @throws IllegalArgumentException if the conf is wrong; the message names file, line and key
   */
  public static Governor load(Path conf) {
    var node = new Node(ConfSource.file(conf), Host.FOREIGN, Map.of(), false);
    node.setReady(true);
    return new Governor(node, true);
  }

  /**
   * For Governor's own adapters, which keep the node and close it themselves.
   *
   * @param node a running node
   * @return its API, on which close does nothing
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on a method too.
  public static Governor sharing(Node node) {
    return new Governor(node, false);
  }

  /**
   * Finds a limit.
   *
   * @param name its name under {@code limits}
   * @return the limit, which may be kept
   * @throws IllegalArgumentException if the conf has none of that name
   */
  public Limit limit(String name) {
    return new Limit(node, name, null);
  }

  /**
   * Finds a bulkhead.
   *
   * @param name its name under {@code bulkheads} or {@code databases}, or {@code workers}
   * @return the bulkhead, which may be kept
   * @throws IllegalArgumentException if the conf has none of that name
   */
  public Bulkhead bulkhead(String name) {
    return new Bulkhead(node, name);
  }

  /**
   * Finds a database's pool.
   *
   * @param name its name under {@code databases}
   * @return a data source that waits its turn for a connection, up to {@code borrow-timeout}
   * @throws IllegalArgumentException if the conf has none of that name
   */
  public DataSource dataSource(String name) {
    return Names.find("database", name, node.enforcement().pools());
  }

  /**
   * Finds a queue.
   *
   * @param name its name under {@code queues}
   * @return the queue, which may be kept
   * @throws IllegalArgumentException if the conf has none of that name
   */
  public DurableQueue queue(String name) {
    return node.queue(name);
  }

  /**
   * Tells whether to leave out what is costly and not needed. It is cheap enough for every request.
   *
   * @return whether a bulkhead is overloaded, or the conf says {@code pressure = always}
   */
  public boolean underPressure() {
    return node.enforcement().pressure().isOn();
  }

  /** Stops a Governor that {@link #load} started. On a web application's, it does nothing. */
  @Override
  public void close() {
    if (ownsNode) {
      node.close();
    }
  }
}
