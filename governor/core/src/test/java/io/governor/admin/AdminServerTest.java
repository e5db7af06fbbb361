package io.governor.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.runtime.Site;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class AdminServerTest {
  private static final String OK = "HTTP/1.1 200";

  @Test
  void opensNoPortUnlessToldToAndLeavesNoneOpen() {
    try (var site = new Site("")) {
      assertThat(site.node.adminUrl()).isEmpty();
    }
    try (var site = new Site("admin.port = off")) {
      site.node.openDefaultAdminPort();
      assertThat(site.node.adminUrl()).isEmpty();
    }
    Port port;
    try (var site = new Site("admin.port = 0")) {
      port = new Port(site);
      assertThatThrownBy(() -> new Site("\nadmin.port = " + port.number()))
          .hasMessageStartingWith("governor.conf:2: admin.port: cannot open");
    }
    assertThatThrownBy(port::connect).isInstanceOf(ConnectException.class);
  }

  @Test
  void isReadOnlyAndShowsAForeignHostNothingButItsProbes() {
    try (var site = new Site("admin.port = 0")) {
      var port = new Port(site);
      assertThat(port.ask("GET /ready")).startsWith("HTTP/1.1 503");
      site.node.setReady(true);
      assertThat(port.ask("GET /ready", "Host: pod.example")).startsWith(OK);
      assertThat(port.ask("GET /live", "Host: pod.example")).startsWith(OK);
      for (String path : new String[] {"/", "/status", "/metrics"}) {
        assertThat(port.ask("GET " + path, "Host: [::1]:9090")).startsWith(OK);
        assertThat(port.ask("GET " + path, "Host: localhost.example")).startsWith("HTTP/1.1 403");
      }
      assertThat(port.ask("POST /status")).startsWith("HTTP/1.1 405");
      assertThat(port.ask("GET /Access.class")).startsWith("HTTP/1.1 404");
    }
  }

  @Test
  void needsATokenOffLoopbackAndNeverShowsIt() {
    assertThatThrownBy(() -> new Site("admin { port = 0, address = \"0.0.0.0\" }"))
        .hasMessageContaining("needs admin.token");
    try (var site = new Site("admin { port = 0, token = sesame }")) {
      var port = new Port(site);
      String login = Base64.getEncoder().encodeToString("anyone:sesame".getBytes(UTF_8));
      assertThat(port.ask("GET /live")).startsWith(OK);
      assertThat(port.ask("GET /status")).startsWith("HTTP/1.1 401");
      assertThat(port.ask("GET /status", "Authorization: Bearer sesam")).startsWith("HTTP/1.1 401");
      assertThat(port.ask("GET /", "Authorization: Basic " + login)).startsWith(OK);
      assertThat(port.ask("GET /status", "Host: pod.example", "Authorization: Bearer sesame"))
          .startsWith(OK)
          .doesNotContain("sesame");
    }
  }

  @Test
  void answersWhileMoreClientsStallThanItHasThreads() throws IOException {
    var stalled = new ArrayList<Socket>();
    try (var site = new Site("admin.port = 0")) {
      var port = new Port(site);
      for (int i = 0; i < AdminThreads.MOST_EXCHANGES + 8; i++) {
        stalled.add(port.connect());
        stalled.get(i).getOutputStream().write("GET /sta".getBytes(UTF_8));
        assertThat(port.ask("GET /live")).startsWith(OK);
      }
    } finally {
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }
}
