package io.governor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;

/** What a process has printed: all of it, or the last few million characters. Thread-safe. */
final class Output {
  private static final int KEPT_CHARACTERS = 4_000_000;

  private final StringBuilder text = new StringBuilder();
  private final Thread reader;

  Output(InputStream stream) {
    reader = new Thread(() -> read(stream), "child-output");
    reader.setDaemon(true);
    reader.start();
  }

  synchronized String text() {
    return text.toString();
  }

  /** Whether the process has closed its output and all of it has been read. */
  boolean isComplete() {
    return !reader.isAlive();
  }

  private void read(InputStream stream) {
    try (var in = new InputStreamReader(stream, UTF_8)) {
      char[] chunk = new char[8192];
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        append(new String(chunk, 0, count));
      }
    } catch (IOException e) {
      append("\n[output cut off: " + e.getMessage() + "]");
    }
  }

  private synchronized void append(String more) {
    text.append(more);
    if (text.length() > 2 * KEPT_CHARACTERS) {
      text.delete(0, KEPT_CHARACTERS);
    }
  }
}
