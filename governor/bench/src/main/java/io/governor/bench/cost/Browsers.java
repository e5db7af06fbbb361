package io.governor.bench.cost;

import static java.util.Objects.requireNonNullElse;

import io.governor.bench.load.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes a stream's clients ask as browsers do, whom alone the waiting room holds. */
final class Browsers {
  /** Under this rule, every browser but the first waits in line. */
  static final String ONE_SEAT = "waiting-room.max-visitors = 1\n";

  private static final String HEADERS = "Accept: text/html,*/*\r\nAccept-Language: en-GB,en\r\n";
  private static final int WAITERS = 1_000;
  private static final int TIMEOUT_MILLIS = 2_000;

  private Browsers() {}

  static Traffic askingForPages(Traffic traffic) {
    return traffic.withHeaders(client -> HEADERS);
  }

  /** Puts a thousand browsers in line. The result makes a stream's requests their polls. */
  static UnaryOperator<Traffic> inLine(int port, String path) {
    ask(port, path, WAITERS, ""); // This one takes the seat.
    // A waiter's cookie changes once more, when it first comes back.
    List<String> headers =
        IntStream.range(0, WAITERS)
            .mapToObj(browser -> ask(port, path, browser, ask(port, path, browser, "")))
            .map(cookie -> HEADERS + "Cookie: " + cookie + "\r\n")
            .toList();
    return traffic -> traffic.withClients(WAITERS).withHeaders(headers::get);
  }

  /** Returns the cookie that the browser has afterwards. */
  private static String ask(int port, String path, int browser, String cookie) {
    try {
      var url = URI.create("http://127.0.0.1:" + port + path).toURL();
      var connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
      connection.setRequestProperty("Accept", "text/html");
      connection.setRequestProperty(
          "X-Forwarded-For", "172.16." + browser / 256 + "." + browser % 256);
      connection.setRequestProperty("Cookie", cookie);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      boolean served = connection.getResponseCode() == HttpURLConnection.HTTP_OK;
      try (InputStream page = served ? connection.getInputStream() : connection.getErrorStream()) {
        page.readAllBytes();
      }
      return requireNonNullElse(connection.getHeaderField("Set-Cookie"), cookie).split(";", 2)[0];
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
