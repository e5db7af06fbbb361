package io.governor.acceptance.hosting;

import static io.governor.acceptance.Http.eventually;
import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.testing.Certificate;
import io.governor.testing.ChildProcess;
import io.governor.testing.JavaProcess;
import io.governor.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What happens to a launcher's machine while it runs. */
class OperationsTest {
  private static final String BASIC_LOGIN =
      """
      <security-constraint>
        <web-resource-collection><url-pattern>/*</url-pattern></web-resource-collection>
        <auth-constraint><role-name>a</role-name></auth-constraint>
      </security-constraint>
      <login-config><auth-method>BASIC</auth-method></login-config>
      """;

  @AutoClose private final Launcher launcher = new Launcher();

  @Test
  void renewedCertificateIsServedOnceItsKeyFitsEvenWithNowhereToWriteButTmp() throws IOException {
    Certificate first = Certificate.createIn(Files.createDirectory(launcher.file("first")));
    Certificate renewed = Certificate.createIn(Files.createDirectory(launcher.file("renewed")));
    Files.copy(first.file(), launcher.file("cert.pem"));
    Files.copy(first.keyFile(), launcher.file("key.pem"));
    JavaProcess process =
        launcher
            .in(Path.of("/proc")) // Not even root can make a folder there.
            .start("server.tls { certificate = cert.pem, key = key.pem }")
            .process();
    assertThat(process.output()).contains("Base folder " + launcher.file("governor-base-"));

    Files.copy(renewed.file(), launcher.file("cert.pem"), REPLACE_EXISTING);
    process.awaitOutput("earlier certificate stays in use.*not the key of");
    assertThat(serves(first)).isTrue();

    Files.copy(renewed.keyFile(), launcher.file("key.pem"), REPLACE_EXISTING);
    eventually(() -> serves(renewed));
  }

  @Test
  void h2ServesAgainOnceItsDiskHasRoom() {
    String insert = sql("insert into notes values (repeat('x', 100000))");
    Http http =
        launcher
            .app("/", Webapp.probe())
            .start("databases.main.url = \"jdbc:h2:./notes;WRITE_DELAY=0\"")
            .http();
    assertThat(http.status(sql("create table notes (text varchar)"))).isEqualTo(200);

    limitFileSize("1000000");
    eventually(() -> http.status(insert) != 200);
    for (int i = 0; i < 30; i++) {
      http.status(insert);
    }
    limitFileSize("unlimited");

    eventually(() -> List.of(insert, insert, insert).stream().allMatch(t -> http.status(t) == 200));
    assertThat(launcher.metric("governor_pool_up")).isEqualTo(1);
  }

  @Test
  void userWhoIsRemovedFromTheFileCanNoLongerLogIn() {
    String users = "<tomcat-users><user username='%s' password='tea' roles='a'/></tomcat-users>";
    String[] mira = {"Authorization", "Basic bWlyYTp0ZWE="};
    launcher.write("users.xml", users.formatted("mira"));
    var app = Webapp.probe().declaring(BASIC_LOGIN);
    Http http = launcher.app("/", app).start("server.users = users.xml").http();
    assertThat(http.get("/", mira).body()).contains("user=mira");

    launcher.write("users.xml", users.formatted("omar"));

    eventually(() -> http.status("/", mira) == 401);
  }

  /** To the process, a write past this limit fails as one to a full disk does. */
  private void limitFileSize(String bytes) {
    String prlimit = Programs.require("prlimit").toString();
    ChildProcess.run(
        List.of(prlimit, "--pid=" + launcher.process().pid(), "--fsize=" + bytes + ":"));
  }

  private boolean serves(Certificate certificate) throws IOException {
    var sockets = certificate.trustingContext().getSocketFactory();
    try (var socket = (SSLSocket) sockets.createSocket("localhost", launcher.http().port())) {
      socket.startHandshake();
      return true;
    } catch (SSLException untrusted) {
      return false;
    }
  }

  private static String sql(String text) {
    return "/?sql=" + encode(text, UTF_8);
  }
}
