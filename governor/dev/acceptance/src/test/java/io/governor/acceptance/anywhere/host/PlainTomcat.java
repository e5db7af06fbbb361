package io.governor.acceptance.anywhere.host;

import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.util.ServerInfo;
import org.apache.catalina.valves.AccessLogValve;
import org.apache.catalina.valves.RemoteIpValve;

/** Tomcat 9, 10.1 or 11, whichever is on the class path. Arguments: port, port for orders. */
public final class PlainTomcat extends Container {
  private final Tomcat tomcat = new Tomcat();

  public static void main(String[] arguments) throws Exception {
    var container = new PlainTomcat();
    container.start(Integer.parseInt(arguments[0]));
    container.takeOrders(Integer.parseInt(arguments[1]));
  }

  private void start(int port) throws LifecycleException {
    tomcat.setPort(port);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("maxThreads", "" + THREADS);
    tomcat.setAddDefaultWebXmlToWebapp(false);
    tomcat.getHost().setAutoDeploy(false);
    tomcat.getHost().setDeployOnStartup(false);
    if (ServerInfo.getServerNumber().startsWith("10.")) { // The others leave proxies to Governor.
      var valve = new RemoteIpValve();
      valve.setProtocolHeader("X-Forwarded-Proto");
      tomcat.getEngine().getPipeline().addValve(valve);
    }
    var log = new AccessLogValve();
    log.setDirectory(System.getProperty("user.dir"));
    log.setPrefix("refusals");
    log.setPattern("%{governor.refusal}r");
    log.setBuffered(false);
    tomcat.getEngine().getPipeline().addValve(log);
    tomcat.start();
  }

  @Override
  ClassLoader deploy(String path, String war) {
    try {
      var context = (StandardContext) tomcat.addWebapp(path, war);
      return context.getState().isAvailable() ? context.getLoader().getClassLoader() : null;
    } catch (IllegalStateException e) {
      tomcat.getHost().getLogger().error("Failed to deploy " + path, e);
      return null;
    }
  }

  @Override
  void undeploy(String path) {
    tomcat.getHost().removeChild(tomcat.getHost().findChild(path));
  }
}
