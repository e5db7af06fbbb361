package io.governor.queue.table;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.zaxxer.hikari.HikariDataSource;
import io.governor.queue.DurableQueue;
import java.util.List;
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

  /** A rule with these settings, written as in a conf. */
  static QueueRule rule(String name, String settings) {
    Config set = ConfigFactory.parseString(settings);
    QueueRule usual = QueueRule.defaults(name, "main");
    return new QueueRule(
        name,
        set.hasPath("database") ? set.getString("database") : usual.database(),
        set.hasPath("capacity") ? set.getLong("capacity") : usual.capacity(),
        set.hasPath("batch") ? set.getInt("batch") : usual.batch(),
        set.hasPath("pace") ? set.getString("pace") : usual.pace(),
        set.hasPath("attempts") ? set.getInt("attempts") : usual.attempts(),
        set.hasPath("back-off") ? set.getDuration("back-off") : usual.backOff(),
        set.hasPath("lease") ? set.getDuration("lease") : usual.lease());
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
