package io.governor.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import redis.clients.jedis.DefaultJedisClientConfig;

/**
 * How a server's certificate is checked.
 *
 * @param trusted the certificates to trust in place of the Java runtime's, if there are any
 */
record Tls(List<Certificate> trusted) {
  static Tls read(Optional<Setting> trust) {
    return new Tls(trust.map(Tls::certificates).orElse(List.of()));
  }

  void applyTo(DefaultJedisClientConfig.Builder config) {
    var checkHostName = new SSLParameters();
    checkHostName.setEndpointIdentificationAlgorithm("HTTPS");
    config.ssl(true).sslParameters(checkHostName).sslSocketFactory(socketFactory());
  }

  private SSLSocketFactory socketFactory() {
    try {
      if (trusted.isEmpty()) {
        return SSLContext.getDefault().getSocketFactory();
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : trusted) {
        store.setCertificateEntry("trusted-" + store.size(), certificate);
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("TLS cannot be set up", e);
    }
  }

  private static List<Certificate> certificates(Setting file) {
    try {
      var pem = new ByteArrayInputStream(file.file().text().getBytes(UTF_8));
      List<Certificate> found =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      if (!found.isEmpty()) {
        return found;
      }
    } catch (CertificateException notPem) {
      // Reported below, like a file with none.
    }
    throw file.mistake(file.path() + " holds no certificate in PEM form");
  }
}
