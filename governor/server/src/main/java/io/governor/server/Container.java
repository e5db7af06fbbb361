package io.governor.server;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.runtime.Conf;
import io.governor.tomcat.budget.ServerBlock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.catalina.UserDatabase;
import org.apache.catalina.realm.LockOutRealm;
import org.apache.catalina.realm.UserDatabaseRealm;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.users.MemoryUserDatabaseFactory;
import org.apache.catalina.valves.AccessLogValve;
import org.apache.catalina.valves.ErrorReportValve;
import org.apache.tomcat.util.descriptor.web.ContextResource;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code server} block says of Tomcat behind the connector.
 *
 * @param logFormat a pattern of Tomcat's access log
 * @param users a file like {@code tomcat-users.xml}
 */
record Container(
    @Nullable Path accessLog, String logFormat, @Nullable Path users, Duration drainTimeout) {
  /** Kubernetes sends SIGKILL after 30 seconds, and stopping the applications takes some too. */
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(20);

  static Container read(Conf conf) {
    Block server = ServerBlock.of(conf);
    return new Container(
        server.find("access-log").map(Container::writable).orElse(null),
        server
            .find("access-log-format")
            .map(format -> logFormat(format, server))
            .orElse("combined"),
        server.find("users").map(Listener::readable).orElse(null),
        server.find("drain-timeout").map(Setting::duration).orElse(DRAIN_TIMEOUT));
  }

  void applyTo(Tomcat tomcat) {
    var errors = new ErrorReportValve();
    errors.setShowReport(false);
    errors.setShowServerInfo(false);
    tomcat.getHost().getPipeline().addValve(errors);
    if (accessLog != null) {
      var log = new AccessLogValve();
      log.setDirectory(String.valueOf(accessLog.getParent()));
      log.setPrefix(accessLog.getFileName().toString());
      log.setRotatable(false);
      log.setCheckExists(true); // For logrotate, which moves the file away.
      log.setPattern(logFormat);
      tomcat.getEngine().getPipeline().addValve(log);
      tomcat.getEngine().setBackgroundProcessorDelay(1); // That is what flushes the log.
    }
    if (users != null) {
      var file = new ContextResource();
      file.setName("UserDatabase"); // Where the realm looks, as in stock Tomcat's server.xml.
      file.setType(UserDatabase.class.getName());
      file.setProperty("factory", MemoryUserDatabaseFactory.class.getName());
      file.setProperty("pathname", users.toString());
      tomcat.getServer().getGlobalNamingResources().addResource(file);
      var realm = new LockOutRealm();
      realm.addRealm(new UserDatabaseRealm());
      tomcat.getEngine().setBackgroundProcessorDelay(1); // That is what reads the file when saved.
      tomcat.getEngine().setRealm(realm);
    }
  }

  /** Tomcat would write any other text as it is, once for each request. */
  private static String logFormat(Setting format, Block server) {
    if (server.find("access-log").isEmpty()) {
      throw format.mistake("has no meaning without \"access-log\"");
    }
    String pattern = format.text();
    if (!pattern.contains("%") && !List.of("common", "combined").contains(pattern)) {
      throw format.mistake(
          "expected common, combined, or a pattern of Tomcat's such as \"%h %t %s\"");
    }
    return pattern;
  }

  /** Tomcat would only log that it cannot, and serve on. It makes the folders that are missing. */
  private static Path writable(Setting file) {
    Path nearest = file.path();
    while (!Files.exists(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    if (!Files.isWritable(nearest) || Files.isDirectory(nearest) == nearest.equals(file.path())) {
      throw file.mistake("cannot write to " + file.path());
    }
    return file.path();
  }
}
