package io.governor.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;

/** Ports on loopback. */
public final class Ports {
  private Ports() {}

  /**
   * A port that nobody listens on. It lies below the range that the kernel gives to outgoing
   * connections, so none of those takes it before a server binds it, or while the server restarts.
   */
  public static int free() {
    return new Random()
        .ints(1_000, 10_000, 32_000)
        .filter(Ports::canBind)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("no free port on loopback"));
  }

  /** Whether something accepts connections on this port. */
  public static boolean isOpen(int port) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }

  private static boolean canBind(int port) {
    try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
