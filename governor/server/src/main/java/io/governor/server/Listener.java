package io.governor.server;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.runtime.Conf;
import io.governor.tomcat.ServerBlock;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.tomcat.util.IntrospectionUtils;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;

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
    connector.addUpgradeProtocol(new Http2Protocol());
    server.find("tls").ifPresent(tls -> secure(connector, tls.block("certificate", "key")));
    server.section("connector").flattened().forEach((name, value) -> set(connector, name, value));
  }

  private static String address(String text) {
    try {
      return InetAddress.getByName(text.strip()).getHostAddress();
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("\"" + text + "\" is not an address of this machine", e);
    }
  }

  private static void secure(Connector connector, Block tls) {
    var host = new SSLHostConfig();
    var certificate = new SSLHostConfigCertificate(host, SSLHostConfigCertificate.Type.UNDEFINED);
    certificate.setCertificateFile(readable(tls.require("certificate")));
    certificate.setCertificateKeyFile(readable(tls.require("key")));
    host.addCertificate(certificate);
    connector.addSslHostConfig(host);
    connector.setProperty("SSLEnabled", "true");
    connector.setScheme("https");
    connector.setSecure(true);
  }

  private static String readable(Setting file) {
    if (!Files.isReadable(file.path())) {
      throw file.mistake("cannot read " + file.path());
    }
    return file.path().toString();
  }

  private static void set(Connector connector, String name, Setting value) {
    if (OWN_KEYS.containsKey(name)) {
      throw value.mistake("set this with the key server." + OWN_KEYS.get(name));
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
