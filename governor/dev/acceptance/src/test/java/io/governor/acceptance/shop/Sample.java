package io.governor.acceptance.shop;

import io.governor.acceptance.Http;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the confs in {@code conf/}, running from a copy of that folder with its captcha off. */
final class Sample implements AutoCloseable {
  final Http http = new Http(Ports.free());

  private final TempFolder folder = new TempFolder("sample");
  private final Map<String, String> environment;
  private final List<String> command = new ArrayList<>(JavaProcess.QUICK_START);
  private final String name;
  private JavaProcess process;

  Sample(String name, Map<String, String> variables, String... options) throws IOException {
    this.name = name;
    try (Stream<Path> files = Files.list(Project.root().resolve("conf"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        folder.write("conf/" + file.getFileName(), Files.readString(file));
      }
    }
    Files.createSymbolicLink(file("webapp-example"), Project.root().resolve("webapp-example"));
    save("");
    environment = new HashMap<>(variables);
    environment.put("SHOP_PORT", String.valueOf(http.port()));
    environment.put("SHOP_ADMIN_PORT", String.valueOf(Ports.free()));
    command.addAll(List.of("-jar", Project.launcherJar().toString(), "run"));
    command.addAll(List.of(options));
    command.add("conf/test.conf");
  }

  void start() {
    process = JavaProcess.start(folder.path(), environment, command);
    process.awaitOutput("Serving ");
  }

  void kill() {
    process.kill();
  }

  /** Edits the conf, so that it ends with these lines. */
  void save(String lines) {
    folder.write(
        "conf/test.conf",
        "include \"%s\"\nserver.address = \"127.0.0.1\"\ngates.sale.captcha = off\n%s"
            .formatted(name, lines));
  }

  Path file(String path) {
    return folder.path().resolve(path);
  }

  /** Gets a hidden path from the gate, and posts the buy form to it. */
  HttpResponse<String> order(String path, String form) {
    return http.post(hidden(path), form, "Content-Type", "application/x-www-form-urlencoded");
  }

  String hidden(String path) {
    return member("path", http.post("/.governor/gates/sale?path=" + path, "").body());
  }

  private static String member(String name, String json) {
    return Pattern.compile('"' + name + "\": ?\"([^\"]*)")
        .matcher(json)
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + name + " in " + json))
        .group(1);
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    folder.close();
  }
}
