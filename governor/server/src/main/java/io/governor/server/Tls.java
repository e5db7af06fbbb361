package io.governor.server;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.conf.Block;
import io.governor.core.conf.Failures;
import io.governor.core.conf.Setting;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import org.apache.catalina.connector.Connector;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;
import org.apache.tomcat.util.net.jsse.PEMFile;
import org.jspecify.annotations.Nullable;

/** The {@code server.tls} block: HTTPS from PEM files. */
record Tls(Setting certificate, Setting key, @Nullable String password) {
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

  static Tls read(Setting setting) {
    Block tls = setting.block("certificate", "key", "key-password");
    return new Tls(
        tls.require("certificate"),
        tls.require("key"),
        tls.find("key-password").map(Setting::text).orElse(null));
  }

  void secure(Connector connector) {
    checkPair();
    var host = new SSLHostConfig();
    var pair = new SSLHostConfigCertificate(host, SSLHostConfigCertificate.Type.UNDEFINED);
    pair.setCertificateFile(certificate.path().toString());
    pair.setCertificateKeyFile(key.path().toString());
    pair.setCertificateKeyPassword(password);
    host.addCertificate(pair);
    connector.addSslHostConfig(host);
    connector.setProperty("SSLEnabled", "true");
    connector.setScheme("https");
    connector.setSecure(true);
  }

  /** Tomcat would find these mistakes only at the start, and a key that does not fit not at all. */
  void checkPair() {
    List<X509Certificate> chain = pem(certificate, password).getCertificates();
    if (chain.isEmpty()) {
      throw certificate.mistake(certificate.path() + " holds no certificate in PEM form");
    }
    PrivateKey secret = pem(key, password).getPrivateKey();
    if (secret == null) {
      throw key.mistake(key.path() + " holds no private key in PEM form");
    }
    if (!fit(secret, chain.get(0))) {
      throw key.mistake("this is not the key of the first certificate in " + certificate.path());
    }
  }

  private static PEMFile pem(Setting file, @Nullable String password) {
    try {
      return new PEMFile(Listener.readable(file).toString(), requireNonNullElse(password, ""));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw file.mistake(
          "cannot read %s; an encrypted key needs its key-password (%s)"
              .formatted(file.path(), Failures.rootMessage(e)));
    }
  }

  private static boolean fit(PrivateKey secret, X509Certificate certificate) {
    String algorithm = SIGNATURES.get(secret.getAlgorithm());
    if (algorithm == null) {
      return true;
    }
    try {
      var signature = Signature.getInstance(algorithm);
      signature.initSign(secret);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException otherKind) {
      return false;
    }
  }
}
