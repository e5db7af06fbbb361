package io.governor.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisProtocol;

/**
 * Where Redis is, and how to log in. Neither its text nor its errors show the password.
 *
 * @param trusted the certificates to trust in place of the Java runtime's, if there are any
 */
public record Endpoint(
    boolean tls,
    String host,
    int port,
    int database,
    @Nullable String user,
    @Nullable String password,
    List<Certificate> trusted) {
  private static final int DEFAULT_PORT = 6379;
  private static final int LAST_PORT = 65535;
  private static final String FORM =
      "expected redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS;"
          + " percent-encode any / ? # @ % or space in a password";

  private static final Pattern AUTHORITY =
      Pattern.compile(
          "(?:(?:(?<user>[^:@]*):)?(?<password>[^@]*)@)?"
              + "(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?");

  static Endpoint read(Setting url, Optional<Setting> trust) {
    URI uri;
    try {
      uri = new URI(url.text().strip());
    } catch (URISyntaxException quotesThePassword) {
      throw url.mistake(FORM);
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    // URI finds no host in a name with an underscore, which containers often have.
    var parts = AUTHORITY.matcher(String.valueOf(uri.getRawAuthority()));
    if (!scheme.matches("rediss?")
        || uri.getRawAuthority() == null
        || !parts.matches()
        || !uri.getRawPath().matches("(/\\d{0,4})?")
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null) {
      throw url.mistake(FORM);
    }
    int port = parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port"));
    if (port < 1 || port > LAST_PORT) {
      throw url.mistake("a port is from 1 to " + LAST_PORT);
    }
    boolean tls = scheme.equals("rediss");
    if (trust.isPresent() && !tls) {
      throw trust.get().mistake("has no meaning unless the URL starts with rediss://");
    }
    String path = uri.getRawPath();
    return new Endpoint(
        tls,
        parts.group("host"),
        port,
        path.length() > 1 ? Integer.parseInt(path.substring(1)) : 0,
        decode(parts.group("user")),
        decode(parts.group("password")),
        trust.map(Endpoint::certificates).orElse(List.of()));
  }

  Jedis connect(int timeoutMillis) {
    var config =
        DefaultJedisClientConfig.builder()
            // Spring Boot 3.5 brings Jedis 6, so only what that version has may be used.
            .protocol(RedisProtocol.RESP2)
            .timeoutMillis(timeoutMillis)
            .user(user)
            .password(password)
            .database(database)
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED);
    if (tls) {
      var checkHostName = new SSLParameters();
      checkHostName.setEndpointIdentificationAlgorithm("HTTPS");
      config.ssl(true).sslParameters(checkHostName).sslSocketFactory(socketFactory());
    }
    return new Jedis(host, port, config.build());
  }

  @Override
  public String toString() {
    return (tls ? "rediss://" : "redis://") + host + ":" + port + "/" + database;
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
      var pem = new ByteArrayInputStream(file.fileText().getBytes(UTF_8));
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

  /** A plus is itself in a URL's login, not a space as in a form. */
  private static @Nullable String decode(@Nullable String raw) {
    return raw == null || raw.isEmpty() ? null : URLDecoder.decode(raw.replace("+", "%2B"), UTF_8);
  }
}
