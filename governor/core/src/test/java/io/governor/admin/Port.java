package io.governor.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.runtime.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A client of a site's admin port, which sends any header as it is given. */
record Port(int number) {
  Port(Site site) {
    this(URI.create(site.node.adminUrl().orElseThrow()).getPort());
  }

  Socket connect() throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), number);
    socket.setSoTimeout(30_000);
    return socket;
  }

  /** The whole response to a line such as {@code GET /live}. */
  String ask(String line, String... headers) {
    String more = headers.length == 0 ? "Host: localhost" : String.join("\r\n", headers);
    try (Socket socket = connect()) {
      socket.getOutputStream().write((line + " HTTP/1.0\r\n" + more + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String body(String path) {
    return ask("GET " + path).split("\r\n\r\n", 2)[1];
  }

  Map<String, Object> status() {
    return json("/status");
  }

  Map<String, Object> json(String path) {
    try {
      return JSON.std.mapFrom(body(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String sentence() {
    return (String) status().get("sentence");
  }

  List<Map<String, Object>> rows(String table) {
    return rows(status(), table);
  }

  @SuppressWarnings("unchecked")
  static List<Map<String, Object>> rows(Map<String, Object> status, String table) {
    return (List<Map<String, Object>>) status.get(table);
  }
}
