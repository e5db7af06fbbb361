package io.governor.acceptance.hosting;

import static io.governor.acceptance.Http.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.governor.acceptance.Launcher;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.RunningServer;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.apps.Features;
import io.governor.testing.Certificate;
import io.governor.testing.TempFolder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Version;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A request that has waited for its bulkhead is, to the application and the client, like one that
 * has not. This pins what Governor assumes of Tomcat's internals.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public class ParkingTest {
  private static final String CONF =
      """
      server { access-log = "logs/access.log", users = "users.xml" }
      bulkheads { one { max = 1, wait = 1min, queue = 50 }, full { max = 1, wait = 0s } }
      routes = [
        { match = "/control", exempt = true }
        { match = "/off", switched-off = true }
        { match = "/full", bulkhead = full }
        { match = "/*", bulkhead = one }
      ]
      """;
  private static final String WEB_XML =
      """
      <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
        <servlet-mapping><servlet-name>default</servlet-name><url-pattern>*.txt</url-pattern></servlet-mapping>
        <error-page><error-code>418</error-code><location>/use/error</location></error-page>
        <security-constraint>
          <web-resource-collection><web-resource-name>login</web-resource-name><url-pattern>/use/login</url-pattern></web-resource-collection>
          <auth-constraint><role-name>buyer</role-name></auth-constraint>
        </security-constraint>
        <login-config><auth-method>BASIC</auth-method></login-config>
        <security-role><role-name>buyer</role-name></security-role>
      </web-app>
      """;
  private static final String USERS =
      "<tomcat-users><user username='mira' password='sesame' roles='buyer'/></tomcat-users>";
  private static final String LARGE = "0123456789".repeat(30_000);
  private static final String ONCE = "REQUEST after listener, filter";
  private static final Set<String> VARYING = Set.of("date", "set-cookie");

  @AutoClose private final TempFolder keys = new TempFolder("keys");
  private Site plain;
  private Site secure;
  private List<Site> sites;

  /** A server, and one way to speak to it. */
  private record Site(String name, RunningServer server, HttpClient client, String scheme) {
    HttpRequest.Builder to(String target) {
      return HttpRequest.newBuilder(URI.create(scheme + "://127.0.0.1:" + port() + target));
    }

    int port() {
      return server.http().port();
    }

    CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
      return client.sendAsync(request.build(), BodyHandlers.ofString()).orTimeout(60, SECONDS);
    }

    String control(String query) {
      return send(to("/control?" + query)).join().body();
    }

    /** Begins something while the bulkhead is taken, and frees that once so many requests wait. */
    <T> T parked(int requests, Callable<T> begin) throws Exception {
      String hold = "hold=" + UUID.randomUUID();
      var holder = send(to("/?" + hold));
      eventually(() -> control(hold.replace("hold", "count")).equals("1"));
      try {
        T begun = begin.call();
        eventually(() -> server.metric("governor_bulkhead_waiting") == requests);
        return begun;
      } finally {
        control(hold.replace("hold", "release"));
        holder.join();
      }
    }

    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  void start() {
    Certificate certificate = Certificate.createIn(keys.path());
    SSLContext trust = certificate.trustingContext();
    var started = CompletableFuture.supplyAsync(() -> serve(app(), CONF, USERS, certificate));
    RunningServer clear = serve(app(), CONF, USERS, null);
    RunningServer tls = started.join();
    plain = new Site("HTTP/1.1", clear, client(Version.HTTP_1_1, trust), "http");
    secure = new Site("HTTP/1.1 with TLS", tls, client(Version.HTTP_1_1, trust), "https");
    sites =
        List.of(
            plain,
            secure,
            new Site("HTTP/2", clear, client(Version.HTTP_2, trust), "http"),
            new Site("HTTP/2 with TLS", tls, client(Version.HTTP_2, trust), "https"));
    sites.forEach(site -> site.control("count=connected"));
  }

  @AfterAll
  void stop() {
    sites.forEach(site -> site.server().close());
  }

  @AfterEach
  void everyPermitComesBack() {
    eventually(() -> plain.server().metric("governor_bulkhead_running") == 0);
    eventually(() -> secure.server().metric("governor_bulkhead_running") == 0);
  }

  static Stream<Arguments> requests() {
    String part = "--b\r\nContent-Disposition: form-data; name=file; filename=f\r\n\r\n";
    String login = "Basic " + Base64.getEncoder().encodeToString("mira:sesame".getBytes(UTF_8));
    var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[1]));
    return Stream.of(
        row("/use/plain", r -> r, 200, "plain; " + ONCE),
        row("/large.txt", r -> r, 200, LARGE),
        row("/large.txt", r -> r.method("HEAD", BodyPublishers.noBody()), 200, ""),
        row("/page.jsp", r -> r, 200, "42"),
        row("/use/body", r -> post(r, LARGE), 200, ONCE),
        row("/use/body", r -> r.POST(chunked), 200, "31; " + ONCE),
        row("/use/plain", r -> post(r, "left unread"), 200, ONCE),
        row(
            "/use/form",
            r -> post(r, "a=1").header("Content-Type", "application/x-www-form-urlencoded"),
            200,
            "1; " + ONCE),
        row(
            "/use/multipart",
            r ->
                post(r, part + LARGE + "\r\n--b--\r\n")
                    .header("Content-Type", "multipart/form-data; boundary=b"),
            200,
            "300000; " + ONCE),
        row("/use/login", r -> r, 401, "Unauthorized"),
        row("/use/login", r -> r.header("Authorization", login), 200, "mira; " + ONCE),
        row("/use/forward", r -> r, 200, "FORWARD after listener, filter"),
        row("/use/dispatch", r -> r, 200, "ASYNC after listener, filter"),
        row("/?async", r -> r, 200, "dispatch=REQUEST"),
        row("/use/listen", r -> post(r, LARGE), 200, "300000; " + ONCE),
        row("/use/listen", r -> r, 200, "0; " + ONCE),
        row("/use/teapot", r -> r, 418, "418; ERROR after listener, filter"),
        row("/use/throw", r -> r, 500, "Internal Server Error"));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("requests")
  void parkedRequestGetsTheSameAnswer(
      String target, UnaryOperator<HttpRequest.Builder> shape, int status, String text)
      throws Exception {
    for (Site site : sites) {
      HttpResponse<String> direct = site.send(shape.apply(site.to(target))).join();
      HttpResponse<String> parked =
          site.parked(1, () -> site.send(shape.apply(site.to(target)))).join();

      assertThat(direct.statusCode()).as(site.name()).isEqualTo(status);
      assertThat(direct.version()).isEqualTo(site.client().version());
      assertThat(direct.body()).contains(text).doesNotContain("Tomcat", "secret", "Exception");
      assertThat(essenceOf(parked)).as(site.name()).isEqualTo(essenceOf(direct));
    }
  }

  @Test
  void parkedRequestTimesOutAsTheApplicationSays() throws Exception {
    var answer = plain.parked(1, () -> plain.send(plain.to("/use/timeout"))).join();

    assertThat(answer.statusCode()).isEqualTo(500);
  }

  @ParameterizedTest
  @FieldSource("sites")
  void parkedRequestKeepsItsSession(Site site) throws Exception {
    var first = site.parked(1, () -> site.send(site.to("/use/session"))).join();
    String cookie = first.headers().firstValue("Set-Cookie").orElseThrow();
    var again = site.to("/use/session").header("Cookie", cookie.split(";", 2)[0]);

    assertThat(first.body()).startsWith("true");
    assertThat(cookie.contains("Secure")).isEqualTo(site.scheme().equals("https"));
    assertThat(site.parked(1, () -> site.send(again)).join().body()).startsWith("false");
  }

  @ParameterizedTest
  @FieldSource("sites")
  void eventStreamGivesItsPermitBackOnceCommitted(Site site) throws Exception {
    var request = site.to("/use/events").build();
    try (Stream<String> lines =
        site.parked(1, () -> site.client().sendAsync(request, BodyHandlers.ofLines()))
            .get(60, SECONDS)
            .body()) {
      assertThat(lines.iterator().next()).isEqualTo("data: first");
      assertThat(site.send(site.to("/use/plain")).join().statusCode()).isEqualTo(200);
    }
  }

  @Test
  void webSocketWaitsItsTurnAndThenHoldsNoPermit() throws Exception {
    for (Site site : List.of(plain, secure)) {
      var echoed = new CompletableFuture<String>();
      var listener =
          new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
              echoed.complete(text.toString());
              return echoed;
            }
          };
      var uri = URI.create(site.to("/echo").build().uri().toString().replace("http", "ws"));
      WebSocket socket =
          site.parked(1, () -> site.client().newWebSocketBuilder().buildAsync(uri, listener))
              .get(60, SECONDS);

      assertThat(site.send(site.to("/use/plain")).join().statusCode()).isEqualTo(200);
      socket.sendText("hello", true).join();
      assertThat(echoed.get(60, SECONDS)).isEqualTo("hello");
      socket.abort();
    }
  }

  @Test
  void clientIsAskedForItsBodyOnlyOnceItIsAdmitted() throws Exception {
    try (var connection = new RawConnection(plain.port())) {
      plain.parked(
          1, () -> connection.request("POST /", "Content-Length: 2", "Expect: 100-continue"));

      assertThat(connection.readHead().status()).isEqualTo(100);
      assertThat(connection.write("ab").read().body()).endsWith("body=ab");
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws Exception {
    try (var connection = new RawConnection(plain.port())) {
      plain.parked(
          1,
          () ->
              connection
                  .request("POST /first", "Content-Length: 2")
                  .write("ab")
                  .request("GET /second")
                  .write("GET /third HTTP/1.0\r\n\r\n"));

      assertThat(connection.read().body()).startsWith("uri=/first").endsWith("body=ab");
      assertThat(connection.read().body()).startsWith("uri=/second");
      assertThat(connection.read().body()).startsWith("uri=/third");
      assertThat(connection.isClosedByServer()).isTrue();
    }
  }

  @Test
  void requestsBehindARefusalAreAnsweredHoweverTheyArrive() throws Exception {
    try (var connection = new RawConnection(plain.port())) {
      connection.write("GET /off HTTP/1.1\r\nHost: a\r\n\r\n".repeat(2) + "GET /sp");
      assertThat(connection.read().status()).isEqualTo(503);
      assertThat(connection.read().status()).isEqualTo(503);

      connection.write("lit HTTP/1.1\r\nHost: a\r\n\r\n");
      assertThat(connection.read().body()).startsWith("uri=/split");

      assertThat(connection.request("GET /off").read().status()).isEqualTo(503);
      assertThat(connection.request("GET /later").read().body()).startsWith("uri=/later");
    }
  }

  @Test
  void requestOfAClientThatLeftNeverRunsAndEachRequestIsLoggedOnce() throws Exception {
    var stayed =
        plain.parked(
            2,
            () -> {
              new RawConnection(plain.port()).request("GET /?tag=left").close();
              return plain.send(plain.to("/?tag=stayed"));
            });

    assertThat(stayed.join().statusCode()).isEqualTo(200);
    eventually(() -> !logged("tag=stayed").isEmpty() && !logged("tag=left").isEmpty());
    assertThat(logged("tag=stayed")).singleElement().asString().contains("\" 200 ");
    assertThat(logged("tag=left")).singleElement().asString().contains("\" 499 ");
    assertThat(plain.control("count=left")).isEqualTo("0");
  }

  @Test
  void refusalKeepsTheConnectionAndIsLoggedAs503() throws Exception {
    var holder = plain.send(plain.to("/full?hold=full"));
    eventually(() -> plain.control("count=full").equals("1"));
    try (var connection = new RawConnection(plain.port())) {
      assertThat(connection.request("GET /full?refused").read().status()).isEqualTo(503);
      assertThat(connection.request("HEAD /full").readHead().status()).isEqualTo(503);
      connection.request("POST /full", "Content-Length: " + LARGE.length()).write(LARGE);
      assertThat(connection.read().headers()).containsKey("Retry-After");
      assertThat(connection.request("GET /control?release=full").read().status()).isEqualTo(200);
    }

    assertThat(holder.join().statusCode()).isEqualTo(200);
    eventually(() -> !logged("/full?refused").isEmpty());
    assertThat(logged("/full?refused")).singleElement().asString().contains("\" 503 ");
  }

  @Test
  void largeUploadThatOffersHttp2InTheClearIsServed() {
    var request = post(plain.to("/use/listen"), LARGE).build();

    var answer = HttpClient.newHttpClient().sendAsync(request, BodyHandlers.ofString()).join();

    assertThat(answer.body()).startsWith("300000");
  }

  /** Starts a server, with TLS if there is a certificate. */
  protected RunningServer serve(Webapp app, String conf, String users, Certificate certificate) {
    var launcher = new Launcher().app("/", app);
    launcher.write("users.xml", users);
    return launcher.start(
        certificate == null
            ? conf
            : conf
                + "server.tls { certificate = \"%s\", key = \"%s\" }"
                    .formatted(certificate.file(), certificate.keyFile()));
  }

  private static Webapp app() {
    return Webapp.probe()
        .classes(Features.class)
        .file("WEB-INF/web.xml", WEB_XML)
        .file("large.txt", LARGE)
        .file("page.jsp", "<%@ page session='false' %>${6 * 7}");
  }

  private static HttpClient client(Version version, SSLContext trust) {
    return HttpClient.newBuilder().version(version).sslContext(trust).build();
  }

  private static Arguments row(
      String target, UnaryOperator<HttpRequest.Builder> shape, int status, String text) {
    return arguments(target, shape, status, text);
  }

  private static HttpRequest.Builder post(HttpRequest.Builder request, String body) {
    return request.POST(BodyPublishers.ofString(body));
  }

  private static List<Object> essenceOf(HttpResponse<String> response) {
    return List.of(
        response.statusCode(),
        HttpHeaders.of(response.headers().map(), (name, value) -> !VARYING.contains(name)),
        response.body());
  }

  private List<String> logged(String text) throws IOException {
    return Files.readAllLines(plain.server().file("logs/access.log")).stream()
        .filter(line -> line.contains(text))
        .toList();
  }
}
