package io.governor.acceptance.nginx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Requests from one loopback address, each on its own connection, and when they were answered. */
final class Volley {
  /** The seconds count from just before the volley's first request. */
  record Answer(int status, double seconds, String text) {}

  private final long start = System.nanoTime();
  private final List<CompletableFuture<Answer>> answers = new ArrayList<>();
  private final int port;
  private final String from;

  Volley(int port, String from) {
    this.port = port;
    this.from = from;
  }

  /** Sends one more request, and does not wait for its answer. */
  CompletableFuture<Answer> send(String target, String... headers) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port, InetAddress.getByName(from), 0);
    socket.setSoTimeout(60_000);
    var lines = new ArrayList<>(List.of("GET " + target + " HTTP/1.0", "Host: shop.example"));
    lines.addAll(List.of(headers));
    socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    var answer =
        CompletableFuture.supplyAsync(() -> read(socket), task -> new Thread(task).start());
    answers.add(answer);
    return answer;
  }

  long answeredSoFar() {
    return answers.stream().filter(CompletableFuture::isDone).count();
  }

  /** Waits for every answer, and gives the times of those with this status, earliest first. */
  List<Double> secondsOf(int status) {
    return answers.stream()
        .map(CompletableFuture::join)
        .filter(answer -> answer.status() == status)
        .map(Answer::seconds)
        .sorted()
        .toList();
  }

  private Answer read(Socket socket) {
    try (socket) {
      String text = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return new Answer(
          Integer.parseInt(text.substring(9, 12)), (System.nanoTime() - start) / 1e9, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
