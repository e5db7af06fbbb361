package io.governor.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What Governor logs about one subject, from now until this is closed. */
public final class Logged extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("io.governor");
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final String subject;

  public Logged(String subject) {
    this.subject = subject;
    logger.addHandler(this);
  }

  public List<String> lines() {
    return List.copyOf(lines);
  }

  @Override
  public void publish(LogRecord entry) {
    if (entry.getMessage().contains(subject)) {
      lines.add(entry.getMessage());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
