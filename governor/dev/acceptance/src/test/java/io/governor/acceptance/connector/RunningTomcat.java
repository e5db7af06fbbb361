package io.governor.acceptance.connector;

import io.governor.acceptance.Http;
import io.governor.acceptance.OwnTomcat;
import io.governor.acceptance.RunningServer;
import io.governor.acceptance.Webapp;
import io.governor.testing.Certificate;
import io.governor.testing.ChildProcess;
import io.governor.testing.Ports;
import io.governor.testing.TempFolder;
import java.nio.file.Path;

/** Tomcat's own distribution, set up to answer as the launcher does. */
final class RunningTomcat implements RunningServer {
  private final TempFolder folder = new TempFolder("tomcat");
  private final Http http = new Http(Ports.free());
  private final Http admin = new Http(Ports.free());
  private final ChildProcess process;

  /** Serves the application at the root, over TLS if there is a certificate. */
  RunningTomcat(String version, Webapp app, String conf, String users, Certificate certificate) {
    var tomcat = new OwnTomcat(version, folder.path());
    if (certificate == null) {
      tomcat.useConnectors(OwnTomcat.connector(http.port(), "", OwnTomcat.http2()));
    } else {
      tomcat.copy(certificate.file(), "cert.pem");
      tomcat.copy(certificate.keyFile(), "key.pem");
      tomcat.useConnectors(OwnTomcat.tlsConnector(http.port(), ""));
    }
    tomcat.editServerXml(
        "</Host>",
        """
        <Valve className='org.apache.catalina.valves.ErrorReportValve' showReport='false' showServerInfo='false'/>
        <Valve className='org.apache.catalina.valves.AccessLogValve' pattern='combined'
               prefix='access.log' rotatable='false' buffered='false'/>
        $0""");
    tomcat.write("conf/tomcat-users.xml", users);
    tomcat.install(app, "webapps/ROOT");
    save(conf);
    process = tomcat.start();
    process.awaitOutput("Server startup in");
  }

  @Override
  public Http http() {
    return http;
  }

  @Override
  public double metric(String name, String... labels) {
    return admin.metric(name, labels);
  }

  @Override
  public void save(String conf) {
    folder.write("conf/governor.conf", conf + "\nadmin.port = " + admin.port());
  }

  @Override
  public Path file(String name) {
    return folder.path().resolve(name);
  }

  @Override
  public void close() {
    process.close();
    folder.close();
  }
}
