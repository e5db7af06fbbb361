package io.governor.core.pool;

import io.governor.core.conf.Failures;
import io.governor.core.time.Threads;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a database is out of reach. A failed or slow call does not prove that, so it only starts
 * a thread that tries to connect. The outage lasts from that thread's first failure to its success.
 */
final class Outage implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Outage.class);
  private static final long PAUSE_MILLIS = 200;

  private final String database;
  private final ConnectionSource source;
  private volatile @Nullable String cause;
  private @Nullable Thread prober;
  private volatile boolean closed;

  Outage(String database, ConnectionSource source) {
    this.database = database;
    this.source = source;
  }

  @Nullable String cause() {
    return cause;
  }

  /** Finds out, in the background, whether the database can be reached. */
  synchronized void suspect() {
    if (prober == null && !closed) {
      prober = Threads.named("probe-" + database).newThread(this::probe);
      prober.start();
    }
  }

  synchronized void begin(String why) {
    if (cause == null && !closed) {
      cause = why;
      LOG.warn("Database {} is out of reach, so requests that need it get 503: {}", database, why);
      suspect();
    }
  }

  @Override
  public void close() {
    Thread last;
    synchronized (this) {
      closed = true;
      last = prober;
    }
    if (last != null) {
      Threads.stop(last);
    }
  }

  private void probe() {
    try {
      while (!closed && !answers()) {
        Thread.sleep(PAUSE_MILLIS);
      }
      end();
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean answers() {
    try {
      source.probe();
      if (cause != null) {
        source.recover();
      }
      return true;
    } catch (SQLException | RuntimeException e) {
      if (SqlFailures.isFull(e)) {
        return true; // The connections that the pool has go on serving.
      }
      begin(JdbcUrl.redact(Failures.rootMessage(e)));
      return false;
    }
  }

  private synchronized void end() {
    prober = null;
    if (cause != null && !closed) {
      cause = null;
      LOG.info("Database {} is back", database);
    }
  }
}
