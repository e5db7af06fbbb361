package io.governor.acceptance.hosting;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.apps.Inspector;
import io.governor.testing.JavaProcess;
import io.governor.testing.MariaDb;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class CommandLineTest {
  private final Launcher launcher = new Launcher();

  @AfterEach
  void stop() {
    launcher.close();
  }

  @Test
  void helpAndVersionExitWith0AndBadUsageWith2() {
    assertEnds(Launcher.command("--help"), 0, "run", "check");
    assertEnds(Launcher.command("--version"), 0, "Governor 0.");
    assertEnds(Launcher.command(), 2, "Usage");
    assertEnds(Launcher.command("run", "--wet-run", "a.conf"), 2, "--wet-run");
  }

  @Test
  void mistakeExitsWith1AndNamesItsPlace() {
    assertEnds(check("\nserver.max-thread = 5"), 1, "governor.conf:2", "max-threads");
    assertEnds(Launcher.command("run", launcher.file("no.war").toString()), 1, "does not exist");
  }

  @Test
  void checkCanBeToldOfAPoolThatTheApplicationBrings() {
    assertEnds(check("routes = [{ match = \"/order\", bulkhead = main }]"), 1, "main");
    String conf = launcher.confFile().toString();
    assertEnds(Launcher.command("check", "--pool", "main=7", conf), 0, "pool main", "is valid");
  }

  @Test
  void checkWarnsOfRulesThatNoRequestWillMeet() {
    launcher.app("/shop", Webapp.probe());
    String conf =
        """
      limits.idle.rate = 1/s
      databases.main { url = "jdbc:h2:mem:", hikari.maxLifetime = 15min }
      routes = [{ match = "/*", bulkhead = workers }, { match = "/order", bulkhead = main }]
      """;
    assertEnds(
        check(conf),
        0,
        "lies in no application",
        "never gets its bulkhead",
        "no route names limit idle");
  }

  @Test
  void checkFailsWhereAStartWould() throws IOException {
    JavaProcess noDriver = check("databases.main.url = \"jdbc:nosuch://shop:SECRET@db/x\"");
    assertEnds(noDriver, 1, "no driver takes jdbc:nosuch://db/x", "--lib");
    assertThat(noDriver.output()).doesNotContain("SECRET");
    Path clash = Files.writeString(launcher.file("clash.conf"), "server.port = 9090");
    assertEnds(Launcher.command("check", clash.toString()), 1, "both server.port and admin.port");
    assertEnds(check("routes = [{ match = \"/items/:id\" }]"), 1, "{name}");
  }

  @Test
  void checkShowsItsArithmeticAndAsksMariaDbThroughLib() {
    try (MariaDb database = MariaDb.create("max_connections=30")) {
      launcher.save(
          "databases.main { url = \"%s\", user = root, pool = 31 }".formatted(database.url()));
      Path driver = Project.built("governor/dev/acceptance/target/wars/mariadb-java-client.jar");

      assertEnds(
          Launcher.command("check", "--lib", driver.toString(), launcher.confFile().toString()),
          0,
          "for requests (200 to 1000, as memory allows) + 0 for written bulkheads",
          "pool 31 x 1 node = 31 is above the database's max_connections of 30");
    }
  }

  @Test
  void takenPortFailsTheStart() throws IOException {
    try (var taken = new ServerSocket(launcher.http().port())) {
      assertEnds(launcher.begin("", List.of()), 1, "port " + taken.getLocalPort(), "in use");
    }
  }

  @Test
  void failedAppIsNeverReadyAndEndsTheLauncher() {
    String descriptor =
        """
        <web-app><servlet>
          <servlet-name>lost</servlet-name><servlet-class>shop.Lost</servlet-class>
          <load-on-startup>1</load-on-startup>
        </servlet></web-app>
        """;
    launcher.app("/", Webapp.probe()).app("/bad", new Webapp().file("WEB-INF/web.xml", descriptor));
    JavaProcess process = launcher.begin("", List.of());

    eventually(
        () -> {
          assertThat(Ports.isOpen(launcher.http().port())).isFalse();
          return !process.isAlive();
        });

    assertEnds(process, 1, "app-bad failed to start", "servlet lost", "shop.Lost");
    assertThat(Ports.isOpen(launcher.admin().port())).isFalse();
  }

  @Test
  void warRunsUnderItsOwnConfUnlessThereAreTwo() {
    String conf =
        """
        server.port = %d, admin.port = off
        include "limits.conf"
        """
            .formatted(launcher.http().port());
    Path war =
        Webapp.probe()
            .file("WEB-INF/governor.conf", conf)
            .file(
                "WEB-INF/limits.conf",
                "limits.one.rate = \"1/day\", routes = [{ match = \"/shop/*\", limits = [one] }]")
            .writeWar(launcher.file("shop.war"));

    assertEnds(launcher.run(List.of(), war.toString()), 1, "Give --path /shop, or --path /");
    launcher.run(List.of(), "--path=/shop", war.toString()).awaitOutput("Serving ");
    assertThat(List.of(launcher.http().status("/shop/"), launcher.http().status("/shop/")))
        .containsExactly(200, 429);
    assertThat(launcher.process().terminate()).isZero();

    launcher.app("/", war);
    assertEnds(
        check(""), 1, launcher.confFile().toString(), "shop.war/WEB-INF/governor.conf", "own-conf");
  }

  @Test
  void requestsThatWaitLongOutsideGetMoreThreadsThanStockTomcatHas() {
    var http =
        launcher
            .app("/", Webapp.probe())
            .start("server.connector.useVirtualThreads = " + (Runtime.version().feature() >= 21))
            .http();

    var calls = Stream.generate(() -> http.begin("GET", "/call?hold=a", "")).limit(360).toList();
    eventually(() -> http.get("/control?count=a").body().equals("360"));
    http.get("/control?release=a");

    assertThat(calls).allMatch(call -> call.join().statusCode() == 200);
  }

  @Test
  void longPollsHoldNoThreadAndKeepNoOtherPageOut() {
    var http = launcher.app("/", Webapp.probe()).start("server.max-threads = 40").http();

    var polls =
        Stream.generate(() -> http.begin("GET", "/poll?async&hold=a", "")).limit(200).toList();
    eventually(() -> http.get("/control?count=a").body().equals("200"));
    http.get("/control?release=a");

    assertThat(polls).allMatch(poll -> poll.join().statusCode() == 200);
  }

  @Test
  void virtualThreadsRunUnderTheSameBudget() {
    if (Runtime.version().feature() < 21) {
      System.err.println("*** SKIPPED: virtual threads need Java 21 or later ***");
      throw new TestAbortedException("virtual threads need Java 21 or later");
    }
    var http =
        launcher
            .app("/", Webapp.probe().classes(Inspector.class))
            .start(
                """
                server.connector.useVirtualThreads = true
                bulkheads.workers { max = 2, queue = 3, wait = 1min }
                routes = [{ match = "/control", exempt = true }]
                """)
            .http();
    assertThat(http.get("/inspect/thread").body()).startsWith("VirtualThread");

    var answers = Stream.generate(() -> http.begin("GET", "/?hold=a", "")).limit(10).toList();
    eventually(() -> answers.stream().filter(Future::isDone).count() == 5);
    eventually(() -> http.get("/control?count=a").body().equals("2"));
    http.get("/control?release=a");

    assertThat(answers.stream().map(answer -> answer.join().statusCode()).sorted())
        .containsExactly(200, 200, 200, 200, 200, 503, 503, 503, 503, 503);
  }

  @Test
  void sigtermFinishesWhatRunsAndAnswersWhatWaits() throws IOException {
    var http =
        launcher
            .app("/", Webapp.probe())
            .start(
                """
                databases.main.url = "jdbc:h2:./data"
                bulkheads.one { max = 1, wait = 1min, queue = 5 }
                routes = [{ match = "/one", bulkhead = one }]
                server.drain-timeout = 1h
                """)
            .http();
    try (var control = new RawConnection(http.port());
        var stream = new RawConnection(http.port())) {
      assertThat(stream.request("GET /?async&stream&hold=never").readHead().status())
          .isEqualTo(200);
      var running = http.begin("GET", "/one?sql=select+1&hold=a", "");
      eventually(() -> control.request("GET /?count=a").read().body().equals("1"));
      var waiting = http.begin("GET", "/one", "");
      eventually(() -> launcher.metric("governor_bulkhead_waiting") == 1);
      assertThat(launcher.admin().status("/ready")).isEqualTo(200);

      launcher.process().signal("TERM");

      assertThat(waiting.join().statusCode()).isEqualTo(503);
      assertThat(launcher.admin().status("/ready")).isEqualTo(503);
      assertThat(launcher.admin().status("/live")).isEqualTo(200);
      eventually(() -> !Ports.isOpen(http.port()));
      assertThat(running).isNotDone();
      control.request("GET /?release=a");
      assertThat(running.join().statusCode()).isEqualTo(200);
      assertThat(launcher.process().awaitExit()).isZero();
    }
  }

  private JavaProcess check(String conf) {
    launcher.save(conf);
    return Launcher.command("check", launcher.confFile().toString());
  }

  private static void assertEnds(JavaProcess process, int status, String... texts) {
    assertThat(process.awaitExit()).as(process.output()).isEqualTo(status);
    assertThat(process.output()).contains(texts);
  }
}
