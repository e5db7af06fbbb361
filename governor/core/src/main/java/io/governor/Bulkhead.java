package io.governor;

import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.http.Refusal;
import io.governor.core.pool.BasicDataSource;
import io.governor.core.pool.Connections;
import io.governor.runtime.Node;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import javax.sql.DataSource;

/**
 * A bulkhead of the conf. Callers of this API form one flow, which shares it fairly with the routes
 * that name it. Thread-safe.
 *
 * <pre>{@code
 * try (Decision turn = governor.bulkhead("search").acquire()) {
 *   if (turn.admitted()) { ... }
 * }
 * }</pre>
 */
public final class Bulkhead {
  private final Node node;
  private final Bulkheads bulkheads;
  private final String name;

  Bulkhead(Node node, String name) {
    this.node = node;
    bulkheads = node.enforcement().bulkheads();
    this.name = Names.find("bulkhead", name, node.enforcement().policy().bulkheads()).name();
  }

  /**
   * Asks for a permit, and never waits.
   *
   * @return the decision, to be closed when the work is done
   */
  public Decision tryAcquire() {
    Runnable release = bulkheads.tryEnterWithoutLock(name);
    return release != null ? new Decision(null, release) : decide(bulkheads.enter(name, false));
  }

  /**
   * Asks for a permit, and waits as the bulkhead's {@code wait} and {@code queue} allow.
   *
   * @return the decision, to be closed when the work is done
   * @throws InterruptedException if interrupted, in which case no permit is held
   */
  public Decision acquire() throws InterruptedException {
    Runnable release = bulkheads.tryEnterWithoutLock(name);
    if (release != null) {
      return new Decision(null, release);
    }
    Ticket ticket = bulkheads.enter(name, true);
    try {
      ticket.await(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      ticket.close();
      throw e;
    }
    return decide(ticket);
  }

  /**
   * Puts this bulkhead in front of a data source. A request whose route names the same bulkhead
   * holds a permit already, and would take a second one here.
   *
   * @param target any data source
   * @return one whose every open connection holds a permit, and that throws {@link
   *     SQLTransientConnectionException} when the bulkhead refuses
   */
  public DataSource wrap(DataSource target) {
    return new BasicDataSource() {
      @Override
      public Connection getConnection() throws SQLException {
        Decision turn = acquireForConnection();
        try {
          return Connections.watch(target.getConnection(), (method, failure) -> {}, turn::close);
        } catch (SQLException | RuntimeException e) {
          turn.close();
          throw e;
        }
      }
    };
  }

  private Decision acquireForConnection() throws SQLException {
    try {
      Decision turn = acquire();
      if (!turn.admitted()) {
        throw new SQLTransientConnectionException(turn.toString(), "08001");
      }
      return turn;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("interrupted while waiting for a connection", e);
    }
  }

  private Decision decide(Ticket ticket) {
    Refusal refusal = ticket.refusal();
    boolean admitted = ticket.isGranted();
    if (refusal != null) {
      node.enforcement().observer().refused(refusal, admitted, () -> Lane.API);
    }
    return new Decision(admitted ? null : refusal, ticket::finish);
  }
}
