package io.governor.server;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.runtime.Conf;
import io.governor.tomcat.budget.ServerBlock;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.tomcat.util.IntrospectionUtils;

/** The port that the launcher serves on, as the {@code server} block describes it. */
record Listener(Block server) {
  private static final int DEFAULT_PORT = 8080;

  /** The connector's attributes that Governor sets from a key of its own. */
  private static final Map<String, String> OWN_KEYS =
      Map.of(
          "port", "port",
          "address", "address",
          "acceptCount", "accept-count",
          "maxConnections", "max-connections",
          "maxThreads", "max-threads");

  static Listener read(Conf conf) {
    return new Listener(ServerBlock.of(conf));
  }

  void applyTo(Connector connector) {
    connector.setPort(server.find("port").map(port -> port.count(0, 65535)).orElse(DEFAULT_PORT));
    server
        .find("address")
        .ifPresent(address -> connector.setProperty("address", address.parse(Listener::address)));
    connector.setProperty("bindOnInit", "false"); // Only then can it be closed ahead of a drain.
    connector.addUpgradeProtocol(new Http2Protocol());
    server.find("tls").ifPresent(tls -> Tls.read(tls).secure(connector));
    server.section("connector").flattened().forEach((name, value) -> set(connector, name, value));
  }

  /** Where a started connector can be reached. */
  static String urlOf(Connector connector) {
    String host =
        connector.getProperty("address") instanceof InetAddress bound && !bound.isAnyLocalAddress()
            ? bound.getHostAddress()
            : "localhost";
    return "%s://%s:%d"
        .formatted(
            connector.getScheme(),
            host.contains(":") ? "[" + host + "]" : host,
            connector.getLocalPort());
  }

  static Path readable(Setting file) {
    if (!Files.isReadable(file.path()) || Files.isDirectory(file.path())) {
      throw file.mistake("cannot read " + file.path());
    }
    return file.path();
  }

  private static String address(String text) {
    try {
      return InetAddress.getByName(text.strip()).getHostAddress();
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("\"" + text + "\" is not an address of this machine", e);
    }
  }

  private static void set(Connector connector, String name, Setting value) {
    if (OWN_KEYS.containsKey(name)) {
      throw value.mistake("set this with the key server." + OWN_KEYS.get(name));
    }
    if (name.equals("useVirtualThreads") && value.flag() && Runtime.version().feature() < 21) {
      throw value.mistake(
          "virtual threads need Java 21 or later, and this is " + Runtime.version());
    }
    if (!IntrospectionUtils.setProperty(connector, name, value.text())) {
      var known =
          Stream.of(connector, connector.getProtocolHandler())
              .flatMap(bean -> Stream.of(bean.getClass().getMethods()))
              .map(Method::getName)
              .filter(method -> method.matches("set[A-Z].*"))
              .map(setter -> Character.toLowerCase(setter.charAt(3)) + setter.substring(4))
              .distinct()
              .sorted()
              .toList();
      throw known.contains(name)
          ? value.mistake("Tomcat does not take this value")
          : value.unknown("connector attribute", name, known);
    }
  }
}
