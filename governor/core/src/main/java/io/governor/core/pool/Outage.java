package io.governor.core.pool;

import io.governor.core.conf.Failures;
import io.governor.core.time.Threads;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether a database is out of reach. While it is, one thread tries it until it answers. */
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

  synchronized void begin(String why) {
    if (cause == null && !closed) {
      cause = why;
      LOG.warn("Database {} is out of reach, so requests that need it get 503: {}", database, why);
      prober = Threads.named("probe-" + database).newThread(this::probe);
      prober.start();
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
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean answers() {
    try {
      source.recover();
      cause = null;
      LOG.info("Database {} is back", database);
      return true;
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Database {} is still out of reach: {}", database, Failures.rootMessage(e));
      return false;
    }
  }
}
