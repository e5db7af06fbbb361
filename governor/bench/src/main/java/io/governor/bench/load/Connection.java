package io.governor.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A connection, with the one request that it may be carrying. Keeping the request's state here
 * means that a run on open connections allocates nothing, and so never pauses for the collector.
 */
final class Connection {
  final Sender sender;
  final SocketChannel channel;
  final ResponseReader response = new ResponseReader();
  boolean busy;
  int client;
  String target = "";
  int retriesLeft;
  @Nullable Visit visit;
  long plannedNanos;

  private @Nullable Connection older;
  private @Nullable Connection newer;

  Connection(Sender sender, SocketChannel channel) {
    this.sender = sender;
    this.channel = channel;
  }

  void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Connections in the order they were added. Any one of them leaves in constant time. */
  static final class Line {
    private @Nullable Connection oldest;
    private @Nullable Connection newest;

    @Nullable Connection oldest() {
      return oldest;
    }

    @Nullable Connection newest() {
      return newest;
    }

    void add(Connection connection) {
      connection.older = newest;
      connection.newer = null;
      if (newest == null) {
        oldest = connection;
      } else {
        newest.newer = connection;
      }
      newest = connection;
    }

    void remove(Connection connection) {
      if (connection.older == null) {
        oldest = connection.newer;
      } else {
        connection.older.newer = connection.newer;
      }
      if (connection.newer == null) {
        newest = connection.older;
      } else {
        connection.newer.older = connection.older;
      }
    }
  }
}
