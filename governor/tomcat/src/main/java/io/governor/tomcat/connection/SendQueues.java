package io.governor.tomcat.connection;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that the kernel holds for each connection, unsent or unacknowledged. Java has no call
 * for that, but Linux lists it. The list is read once, when it is first asked. Not thread-safe.
 */
final class SendQueues {
  private static final List<String> TABLES = List.of("/proc/net/tcp", "/proc/net/tcp6");

  private record Ends(int localPort, InetSocketAddress peer) {}

  private @Nullable Map<Ends, Long> queued;

  /** Zero where the system does not tell. */
  long heldFor(int localPort, InetSocketAddress peer) {
    if (queued == null) {
      queued = read();
    }
    return queued.getOrDefault(new Ends(localPort, peer), 0L);
  }

  /** A row reads {@code 7: 0100007F:1F90 0200007F:C350 01 0027A000:00000000 ...}. */
  private static Map<Ends, Long> read() {
    var queued = new HashMap<Ends, Long>();
    for (String table : TABLES) {
      try (Stream<String> lines = Files.lines(Path.of(table))) {
        for (String line : lines.skip(1).toList()) {
          String[] row = line.strip().split("[ :]+", 8);
          var peer = new InetSocketAddress(address(row[3]), HexFormat.fromHexDigits(row[4]));
          queued.put(
              new Ends(HexFormat.fromHexDigits(row[2]), peer),
              HexFormat.fromHexDigitsToLong(row[6]));
        }
      } catch (IOException noSuchTable) {
        // This is not Linux, or has no IPv6.
      }
    }
    return queued;
  }

  /** The kernel prints each four bytes of an address as a number, in the machine's byte order. */
  private static InetAddress address(String hex) throws IOException {
    var bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < hex.length(); at += 8) {
      bytes.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
    }
    return InetAddress.getByAddress(bytes.array());
  }
}
