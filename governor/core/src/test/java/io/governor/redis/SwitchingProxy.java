package io.governor.redis;

import io.governor.testing.Redis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A proxy for one connection, which it keeps open while it moves on to another Redis. */
final class SwitchingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final List<Socket> servers = new CopyOnWriteArrayList<>();
  private volatile Socket client;

  SwitchingProxy(Redis first) throws IOException {
    inBackground(
        () -> {
          client = listener.accept();
          switchTo(first);
          var bytes = new byte[8192];
          for (int length; (length = client.getInputStream().read(bytes)) > 0; ) {
            servers.get(0).getOutputStream().write(bytes, 0, length);
          }
        });
  }

  String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  /** To be called while no command is on its way. */
  void switchTo(Redis next) throws IOException {
    var server = new Socket(InetAddress.getLoopbackAddress(), next.port());
    server.setTcpNoDelay(true);
    servers.add(0, server);
    inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
  }

  @Override
  public void close() throws IOException {
    listener.close();
    client.close();
    for (Socket server : servers) {
      server.close();
    }
  }

  private interface Copying {
    void run() throws IOException;
  }

  private static void inBackground(Copying copying) {
    new Thread(
            () -> {
              try {
                copying.run();
              } catch (IOException closed) {
                // That is how the copying ends.
              }
            })
        .start();
  }
}
