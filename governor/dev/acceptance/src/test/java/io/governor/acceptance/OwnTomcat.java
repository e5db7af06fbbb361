package io.governor.acceptance;

import io.governor.testing.ChildProcess;
import io.governor.testing.JavaProcess;
import io.governor.testing.Project;
import io.governor.testing.TomcatBase;
import java.nio.file.Path;
import java.util.ArrayList;

/** Tomcat's own distribution, with a base folder in which Governor is installed as the docs say. */
public final class OwnTomcat extends TomcatBase {
  public OwnTomcat(String version, Path base) {
    super(version, base);
    addListener();
    copy(Project.locationOf(org.h2.Driver.class), "lib/h2.jar");
  }

  public static String connector(int port, String attributes, String... children) {
    return "<Connector address='127.0.0.1' port='%d' %s>%s</Connector>"
        .formatted(port, attributes, String.join("", children));
  }

  /** An HTTPS connector with the {@code cert.pem} and {@code key.pem} of the base folder. */
  public static String tlsConnector(int port, String attributes) {
    return connector(
        port,
        "SSLEnabled='true' scheme='https' secure='true' " + attributes,
        http2(),
        "<SSLHostConfig><Certificate certificateFile='cert.pem' certificateKeyFile='key.pem'/></SSLHostConfig>");
  }

  public static String http2() {
    return "<UpgradeProtocol className='org.apache.coyote.http2.Http2Protocol'/>";
  }

  /** Puts these elements in the place of the one connector that Tomcat comes with. */
  public void useConnectors(String... elements) {
    editServerXml("<Connector port=\"8080\" protocol[^>]*>", String.join("\n", elements));
  }

  public void install(Webapp app, String folder) {
    install(app::writeFolder, folder);
  }

  public ChildProcess start() {
    var options = new ArrayList<>(JavaProcess.QUICK_START);
    options.add("-Xmx256m");
    options.add("-XX:SoftRefLRUPolicyMSPerMB=0");
    return new ChildProcess(command(options));
  }
}
