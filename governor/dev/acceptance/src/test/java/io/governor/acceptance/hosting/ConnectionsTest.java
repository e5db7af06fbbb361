package io.governor.acceptance.hosting;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.acceptance.Launcher;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.RunningServer;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.apps.Features;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Slow and greedy clients, each on a loopback address of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public class ConnectionsTest {
  private static final String CONF =
      """
      clients.trusted-proxies = ["127.0.0.99"]
      bulkheads.workers.max = 8
      routes = [
        { match = "/closed", switched-off = true }
        { match = "/use/endless?alone", max = 1, wait = 0s }
        { match = "/?exempt", exempt = true }
        { match = "/?single", max = 1, wait = 0s }
      ]
      """;
  private static final String PATIENT = "server { header-deadline = 1h, min-rate.grace = 1h }\n";
  private static final String STRICT = "server { header-deadline = 1s, min-rate.grace = 1s }\n";

  private static final String EXACT = STRICT + "server.min-rate { body = 500, response = 500 }\n";
  private static final String ENDLESS = "GET /use/endless";

  private RunningServer server;
  private String inForce = PATIENT;

  private final List<RawConnection> opened = new ArrayList<>();

  @BeforeAll
  void start() {
    server = serve(Webapp.probe().classes(Features.class), CONF + inForce);
  }

  protected RunningServer serve(Webapp app, String conf) {
    return new Launcher().app("/", app).start(conf);
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @AfterEach
  void everythingComesBack() throws IOException {
    for (RawConnection connection : opened) {
      connection.close();
    }
    opened.clear();
    eventually(() -> used("uploads") == 0 && server.metric("governor_bulkhead_running") == 0);
    eventually(() -> used("connections") == 0);
  }

  @Test
  void writtenCapHoldsForEachAddressButNotForATrustedProxy() throws IOException {
    configure(PATIENT + "server.max-connections-per-address = 3");
    for (int i = 0; i < 3; i++) {
      assertServed(from(2));
    }

    assertThat(from(2).isClosedByServer()).isTrue();
    assertThat(refusals("max-connections-per-address")).isEqualTo(1);
    assertServed(from(3));
    for (int i = 0; i < 5; i++) {
      assertServed(from(99));
    }
    opened.get(0).close();
    eventually(() -> used("connections") == 8);
    assertServed(from(2));
  }

  @Test
  void autoLetsOneAddressHoldFourFifthsAndThenClosesItsOldest() throws IOException {
    configure(PATIENT + "server.max-connections = 50");
    double before = refusals("max-connections");
    RawConnection light = assertServed(from(3));
    var campus = new ArrayList<RawConnection>();
    while (campus.size() < 39) {
      campus.add(assertServed(from(2)));
    }
    for (RawConnection connection : campus) {
      assertServed(connection);
    }
    assertThat(refusals("max-connections")).isEqualTo(before);

    RawConnection newcomer = assertServed(from(4));

    // Which of the oldest goes depends on which was first seen to be idle.
    eventually(() -> refusals("max-connections") > before);
    assertServed(light);
    assertServed(newcomer);
    assertServed(campus.get(campus.size() - 1));
  }

  @Test
  void headersHaveOneDeadlineWhichSparesIdleAndBusyConnections() throws IOException {
    configure(STRICT);
    RawConnection idle = assertServed(from(2));
    RawConnection busy = from(2).request("GET /?hold=busy");
    RawConnection silent = from(2);
    RawConnection trickling = assertServed(from(2)).write("GET / HTTP/1.1\r\nX-Slow: ");
    RawConnection blank = from(2);

    eventually(() -> Boolean.logicalAnd(isCutWhile(trickling, "x"), isCutWhile(blank, "\r\n")));

    assertThat(silent.isClosedByServer()).isTrue();
    assertThat(refusals("header-deadline")).isEqualTo(2);
    assertThat(idle.request("GET /?release=busy").read().status()).isEqualTo(200);
    assertThat(busy.read().status()).isEqualTo(200);
  }

  @Test
  void bodyOrReaderBelowAWrittenFloorIsCutOffAndASteadyOneIsNot() throws Exception {
    configure(EXACT);
    double bodies = refusals("min-rate.body");
    double readers = refusals("min-rate.response");
    RawConnection read = beginUpload(2, "/");
    beginUpload(3, "/use/listen");
    RawConnection unread = beginUpload(4, "/use/plain");
    from(7).request("POST /", "Content-Length: 100");
    var narrow = new Socket();
    narrow.setReceiveBufferSize(1024);
    opened.add(new RawConnection(server.http().port(), "127.0.0.5", narrow).request(ENDLESS));
    RawConnection steady = from(6).request("POST /", "Transfer-Encoding: chunked");

    eventually(
        () -> {
          steady.write("400\r\n" + "x".repeat(0x400) + "\r\n");
          return refusals("min-rate.body") == bodies + 4
              && refusals("min-rate.response") == readers + 1;
        });

    assertThat(steady.write("0\r\n\r\n").read().status()).isEqualTo(200);
    assertThat(read.readHead().status()).isEqualTo(408);
    assertThat(unread.read().status()).isEqualTo(200);
    assertThat(unread.isClosedByServer()).isTrue();
  }

  @Test
  void clientsThatPauseOnAnIdleServerAreServed() throws IOException {
    configure(STRICT);
    double before = refusals("min-rate.body") + refusals("min-rate.response");
    RawConnection flowing = beginUpload(2, "/");
    RawConnection silent = from(3).request("POST /", "Content-Length: 2");
    var narrow = new Socket();
    narrow.setReceiveBufferSize(1024);
    opened.add(new RawConnection(server.http().port(), "127.0.0.4", narrow).request(ENDLESS));

    // No client can save up more than three times the grace.
    await()
        .during(Duration.ofSeconds(4))
        .until(() -> refusals("min-rate.body") + refusals("min-rate.response") == before);

    assertThat(flowing.write("!").read().status()).isEqualTo(200);
    assertThat(silent.write("ok").read().body()).endsWith("body=ok");
  }

  @Test
  void pausedUploadIsCutOffOnceItKeepsAnotherRequestOut() throws IOException {
    configure(STRICT);
    RawConnection paused = from(2).request("POST /?single", "Content-Length: 2");
    eventually(() -> used("uploads") == 1);

    eventually(() -> from(3).request("GET /?single").read().status() == 200);

    assertThat(paused.readHead().status()).isEqualTo(408);
  }

  @Test
  void pausedUploadsAreCutOffOnceAnotherWaitsForTheirPlaces() throws IOException {
    configure(STRICT);
    double before = refusals("min-rate.body");
    for (int i = 0; i < 3; i++) {
      beginUpload(2, "/");
    }
    eventually(() -> used("uploads") == 3);

    RawConnection next = from(2).request("POST /", "Content-Length: 2", "Expect: 100-continue");

    assertThat(next.readHead().status()).isEqualTo(100);
    assertThat(next.write("ok").read().status()).isEqualTo(200);
    assertThat(refusals("min-rate.body")).isGreaterThan(before);
  }

  @Test
  void readerWhoseKernelHidesItsPaceIsBorneWithUntilItKeepsAnotherOut() throws Exception {
    configure(STRICT);
    double before = refusals("min-rate.response");
    RawConnection hidden = from(2).request(ENDLESS + "?alone");

    await().during(Duration.ofSeconds(3)).until(() -> refusals("min-rate.response") == before);
    hidden.skip(10 << 20);

    eventually(() -> from(3).request(ENDLESS + "?alone").readHead().status() == 200);
    assertThat(refusals("min-rate.response")).isGreaterThan(before);
  }

  @Test
  void addressWithMostReadersInTheWayLosesThemFirst() throws IOException {
    // A server that has just served quick requests keeps workers for them, and then the last reader
    // would wait, and have the others cut off too soon.
    stop();
    start();
    configure(STRICT);
    double before = refusals("min-rate.response");
    RawConnection light = from(2).request(ENDLESS);
    light.readHead();
    for (int i = 0; i < 7; i++) {
      from(3 + i / 3).request(ENDLESS).readHead();
    }
    await().during(Duration.ofSeconds(3)).until(() -> refusals("min-rate.response") == before);

    eventually(() -> from(9).request("GET /").read().status() == 200);
    light.skip(10 << 20);
    assertThat(refusals("min-rate.response") - before).isBetween(3.0, 6.0);
  }

  @Test
  void oneAddressesStillReadersKeepOnlyTheirShareOfTheWorkers() throws IOException {
    configure(PATIENT);
    double before = refusals("min-rate.response");
    for (int i = 0; i < 8; i++) {
      from(2).request(ENDLESS).readHead();
    }

    eventually(() -> from(3).request("GET /").read().status() == 200);
    assertThat(refusals("min-rate.response") - before).isBetween(1.0, 5.0);
  }

  @Test
  void oneAddressesSlowBodiesWaitTheirTurnAndLeaveWorkersForOthers() throws IOException {
    configure(PATIENT);
    var slow = new ArrayList<RawConnection>();
    for (int i = 0; i < 12; i++) {
      slow.add(beginUpload(2, "/"));
    }
    eventually(() -> used("uploads") == 3 && server.metric("governor_bulkhead_running") == 3);

    assertServed(from(3));
    assertThat(from(2).request("POST /", "Content-Length: 2").write("ok").read().body())
        .endsWith("body=ok");
    assertThat(used("uploads")).isEqualTo(3);
    for (RawConnection connection : slow) {
      connection.write("!");
    }
    for (RawConnection connection : slow) {
      assertThat(connection.read().body()).endsWith("body=" + "x".repeat(30_000) + "!");
    }
  }

  @Test
  void trickledBodiesOfManyAddressesLeaveWorkersToo() throws IOException {
    configure(PATIENT);
    for (int i = 0; i < 40; i++) {
      from(10 + i % 10).request("POST /", "Transfer-Encoding: chunked").write("9\r\n\r\n0\r\n\r\n");
    }
    eventually(() -> used("uploads") == 1);

    assertServed(from(3));
    assertThat(opened.get(39).write("!!\r\n0\r\n\r\n").read().body()).endsWith("0\r\n\r\n!!");
  }

  @Test
  void refusedUploadsAreAnsweredWithoutTheirBodiesAndHoldNoWorker() throws IOException {
    configure(PATIENT);
    for (int i = 0; i < 20; i++) {
      from(2)
          .request("POST /closed", "Content-Length: " + (i % 2 == 0 ? 100 : 50_000_000))
          .write("x");
    }
    from(2).request("TRACE /", "Content-Length: 100").write("x");

    for (RawConnection connection : opened) {
      RawConnection.Response answer = connection.readHead();
      assertThat(answer.status()).isIn(503, 405);
      assertThat(answer.headers()).containsEntry("Connection", "close");
    }
    eventually(() -> used("threads") == 0);
  }

  @Test
  void lateGetWhoseClientHasLeftIsDroppedAndOtherLateRequestsRun() throws IOException {
    configure(PATIENT + "server.max-threads = 12");
    var busy = new ArrayList<RawConnection>();
    for (int i = 0; i < 12; i++) {
      busy.add(from(2).request("GET /?exempt&sleep=3000"));
    }
    eventually(() -> used("threads") == 12);
    from(3).request("GET /?exempt&tag=left").close();
    from(3).request("POST /?exempt&tag=posted", "Content-Length: 0").close();
    RawConnection upload = from(3).request("POST /?exempt", "Content-Length: 2").write("ok");
    RawConnection twice = from(3).request("GET /?exempt").request("GET /?exempt");

    assertThat(upload.read().body()).endsWith("body=ok");
    assertThat(twice.read().status()).isEqualTo(200);
    assertThat(twice.read().status()).isEqualTo(200);
    for (RawConnection connection : busy) {
      assertThat(connection.read().status()).isEqualTo(200);
    }
    assertThat(twice.request("GET /?count=posted").read().body()).isEqualTo("1");
    assertThat(twice.request("GET /?count=left").read().body()).isEqualTo("0");
  }

  @Test
  void malformedRequestsGet400() throws IOException {
    from(2).request("POST /", "Content-Length: many");
    from(2).request("POST /", "Content-Length: 1", "Content-Length: 2");
    from(2).request("POST /%zz", "Content-Length: 5");
    from(2).request("POST /", "Transfer-Encoding: chunked").write("nonsense\r\n");
    from(2).write("{}\r\n\r\n");

    for (RawConnection connection : opened) {
      assertThat(connection.readHead().status()).isEqualTo(400);
    }
  }

  private RawConnection from(int host) throws IOException {
    var connection = new RawConnection(server.http().port(), "127.0.0." + host);
    opened.add(connection);
    return connection;
  }

  /** Sends more of a body than the server gathers, but not its last byte. */
  private RawConnection beginUpload(int host, String path) throws IOException {
    return from(host).request("POST " + path, "Content-Length: 30001").write("x".repeat(30_000));
  }

  private static RawConnection assertServed(RawConnection connection) throws IOException {
    assertThat(connection.request("GET /").read().status()).isEqualTo(200);
    return connection;
  }

  private static boolean isCutWhile(RawConnection connection, String sending) {
    try {
      return connection.write(sending).hasBeenClosed();
    } catch (IOException reset) {
      return true;
    }
  }

  private void configure(String lines) {
    if (!lines.equals(inForce)) {
      double version = server.metric("governor_conf_version");
      server.save(CONF + lines);
      inForce = lines;
      eventually(() -> server.metric("governor_conf_version") > version);
    }
  }

  private double refusals(String rule) {
    return server.metric(
        "governor_refusals_total", "layer=\"connection\"", "rule=\"" + rule + "\"");
  }

  private double used(String gauge) {
    return server.metric("governor_server_used", "\"" + gauge + "\"");
  }
}
