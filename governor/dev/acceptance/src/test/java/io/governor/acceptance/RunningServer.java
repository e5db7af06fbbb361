package io.governor.acceptance;

import java.nio.file.Path;

/** A server with Governor in its connector, on free ports and in a folder of its own. */
public interface RunningServer extends AutoCloseable {
  Http http();

  /** A meter of the admin port: see {@link Http#metric}. */
  double metric(String name, String... labels);

  /** Writes the conf. */
  void save(String conf);

  Path file(String name);

  @Override
  void close();
}
