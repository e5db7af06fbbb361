package io.governor.testing;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A real server on a loopback port, with its files in a temporary folder. It keeps its port and
 * files across {@link #stop} and {@link #start}. Whoever creates it closes it. Not thread-safe.
 */
public abstract sealed class LocalServer implements AutoCloseable
    permits Postgres, PgBouncer, MariaDb, Redis, Nginx {
  final TempFolder folder;
  private final int port = Ports.free();
  private final String stopSignal;
  private final String finalSignal;
  private @Nullable ChildProcess process;

  LocalServer(String name, String stopSignal, String finalSignal) {
    this.folder = new TempFolder(name);
    this.stopSignal = stopSignal;
    this.finalSignal = finalSignal;
  }

  abstract List<String> command();

  abstract void awaitReady(ChildProcess started);

  /** Prepares the folder and starts, leaving nothing behind if either fails. */
  final void firstStart(Runnable prepare) {
    try {
      prepare.run();
      start();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public final int port() {
    return port;
  }

  /** Starts the server unless it runs, and waits until it answers. */
  public final void start() {
    if (process == null) {
      var builder = new ProcessBuilder(command()).directory(folder.path().toFile());
      process = new ChildProcess(builder, finalSignal);
      awaitReady(process);
    }
  }

  /** Shuts the server down in good order, closing its clients' connections. */
  public final void stop() {
    if (process != null) {
      process.signal(stopSignal);
      process.thaw();
      process.awaitExit();
      process = null;
    }
  }

  /** Ends the server as a crash would. */
  public final void kill() {
    if (process != null) {
      process.kill();
      process = null;
    }
  }

  /** Makes the server hang: connections stay open, and nothing answers. */
  public final void freeze() {
    running().freeze();
  }

  public final void thaw() {
    running().thaw();
  }

  /** What the server has printed since it last started. */
  public final String output() {
    return running().output();
  }

  /** The processor time of the server's main process. */
  public final Duration processorTime() {
    return running().processorTime();
  }

  @Override
  public final void close() {
    kill();
    folder.close();
  }

  private ChildProcess running() {
    if (process == null) {
      throw new IllegalStateException("the server is stopped");
    }
    return process;
  }
}
