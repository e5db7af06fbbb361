package io.governor.acceptance.differential;

import io.governor.acceptance.Http;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Apache's own distribution, with its own conf but for the ports and a valve for the proxy. */
final class StockTomcat implements AutoCloseable {
  private static final String BEHIND_A_PROXY =
      "<Valve className='org.apache.catalina.valves.RemoteIpValve' portHeader='X-Forwarded-Port'/>";

  final Http http = new Http(Ports.free());

  private final Path home;
  private final TempFolder base = new TempFolder("stock");
  private JavaProcess process;

  StockTomcat(Path war) throws IOException {
    try (Stream<Path> versions =
        Files.list(Project.built("governor/dev/acceptance/target/stock"))) {
      home = versions.sorted().reduce((older, newer) -> newer).orElseThrow();
    }
    try (Stream<Path> files = Files.list(home.resolve("conf"))) {
      for (Path file : files.toList()) {
        base.write(
            "conf/" + file.getFileName(),
            Files.readString(file)
                .replace("port=\"8005\"", "port='-1'")
                .replace("port=\"8080\"", "address='127.0.0.1' port='" + http.port() + "'")
                .replace("</Host>", BEHIND_A_PROXY + "</Host>"));
      }
    }
    Files.copy(war, Files.createDirectory(base.path().resolve("webapps")).resolve("shop.war"));
  }

  /** Starts as catalina.sh does, and does not wait. */
  JavaProcess begin() {
    var command = new ArrayList<>(JavaProcess.QUICK_START);
    command.addAll(
        List.of(
            "-Dcatalina.home=" + home,
            "-Dcatalina.base=" + base.path(),
            "-cp",
            home + "/bin/bootstrap.jar" + File.pathSeparator + home + "/bin/tomcat-juli.jar",
            "org.apache.catalina.startup.Bootstrap"));
    process = JavaProcess.start(command);
    return process;
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    base.close();
  }
}
