package io.governor.acceptance.shop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.governor.testing.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** The network between the shop and PostgreSQL, which a test can break. */
final class DatabaseLine implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean losesAnswer = new AtomicBoolean();
  private final URI database;
  private volatile boolean cutsWithAnswer;
  private volatile boolean cut;

  DatabaseLine(Postgres postgres) throws IOException {
    database = URI.create(postgres.url().substring("jdbc:".length()));
    start(this::accept);
  }

  /** Statements go as text, so that the line can tell a COMMIT. */
  String url() {
    return "jdbc:postgresql://127.0.0.1:%d%s?preferQueryMode=simple"
        .formatted(listener.getLocalPort(), database.getPath());
  }

  /** The next order is committed, but its connection breaks before the database has said so. */
  void loseAnswerToNextOrder(boolean andStayCut) {
    cutsWithAnswer = andStayCut;
    losesAnswer.set(true);
  }

  boolean hasLostAnswer() {
    return !losesAnswer.get();
  }

  void cut() throws IOException {
    cut = true;
    for (Socket client : clients) {
      client.close();
    }
  }

  void mend() {
    cut = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdown();
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      clients.add(client);
      start(() -> relay(client));
    }
  }

  private Void relay(Socket client) throws IOException {
    try (client;
        var server = new Socket(InetAddress.getLoopbackAddress(), database.getPort())) {
      var doomed = new AtomicBoolean();
      start(() -> answer(server, client, doomed));
      var buffer = new byte[1 << 16];
      boolean ordering = false;
      for (int count; !cut && (count = client.getInputStream().read(buffer)) > 0; ) {
        String sent = new String(buffer, 0, count, ISO_8859_1);
        ordering |= sent.contains("INSERT INTO shop_orders");
        if (ordering && sent.contains("COMMIT")) {
          ordering = false;
          doomed.set(losesAnswer.getAndSet(false));
        }
        server.getOutputStream().write(buffer, 0, count);
      }
      return null;
    }
  }

  private Void answer(Socket server, Socket client, AtomicBoolean doomed) throws IOException {
    try (client) {
      var buffer = new byte[1 << 16];
      for (int count; (count = server.getInputStream().read(buffer)) > 0 && !doomed.get(); ) {
        client.getOutputStream().write(buffer, 0, count);
      }
      if (doomed.get() && cutsWithAnswer) {
        cut();
      }
      return null;
    }
  }

  /** A task ends, with an exception that is of no interest, when its socket is closed. */
  private void start(Callable<Void> task) {
    var unused = threads.submit(task);
  }
}
