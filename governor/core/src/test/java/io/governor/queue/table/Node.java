package io.governor.queue.table;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.core.conf.ConfFile;
import io.governor.core.limit.Pace;
import io.governor.queue.DurableQueue;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;

/** The queues of one node, on a pool of its own. */
final class Node implements AutoCloseable {
  final HikariDataSource pool = new HikariDataSource();
  final Queues queues = new Queues(System::nanoTime);
  DataSource database = pool;
  Pace pace;

  Node(String url) {
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(3);
    pool.setMinimumIdle(0);
  }

  static QueueRule rule(String name, String settings) {
    return QueueRule.read(
        name, ConfFile.parse("database = main\n" + settings), Set.of("main"), Set.of("vendor"));
  }

  DurableQueue queue(String name, String settings) {
    adopt(rule(name, settings));
    return queues.get(name);
  }

  void adopt(QueueRule... rules) {
    queues.adopt(List.of(rules), name -> database, name -> pace);
  }

  @Override
  public void close() {
    queues.close();
    pool.close();
  }
}
