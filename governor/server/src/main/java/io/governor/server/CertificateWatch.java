package io.governor.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.conf.Failures;
import io.governor.core.conf.Setting;
import io.governor.core.time.SystemScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a renewed certificate, once it and its key have stopped changing and match each other. */
final class CertificateWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateWatch.class);
  private static final long POLL_NANOS = MILLISECONDS.toNanos(500);

  private final SystemScheduler timer = new SystemScheduler("certificate");
  private final Tls tls;
  private final Connector connector;
  private List<String> judged;
  private List<String> seen;

  /** To be made before the connector reads the files, so that no renewal falls in between. */
  CertificateWatch(Setting block, Connector connector) {
    this.tls = Tls.read(block);
    this.connector = connector;
    judged = contents();
    seen = judged;
    timer.every(POLL_NANOS, this::poll);
  }

  @Override
  public void close() {
    timer.close();
  }

  private void poll() {
    List<String> before = seen;
    seen = contents();
    if (!seen.equals(before) || seen.equals(judged) || !connector.getState().isAvailable()) {
      return;
    }
    judged = seen;
    try {
      tls.checkPair();
      ((AbstractHttp11Protocol<?>) connector.getProtocolHandler()).reloadSslHostConfigs();
      LOG.info("New connections get the renewed certificate {}", tls.certificate().path());
    } catch (RuntimeException e) {
      LOG.error("The earlier certificate stays in use. {}", Failures.rootMessage(e));
    }
  }

  private List<String> contents() {
    return List.of(contentOf(tls.certificate().path()), contentOf(tls.key().path()));
  }

  private static String contentOf(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      return ""; // The check of the pair will name the cause.
    }
  }
}
