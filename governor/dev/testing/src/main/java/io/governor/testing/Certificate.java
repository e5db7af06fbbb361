package io.governor.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for {@code localhost} and 127.0.0.1, and its key, as PEM files. */
public record Certificate(Path file, Path keyFile) {
  /** Writes {@code cert.pem} and {@code key.pem} into the folder. */
  public static Certificate createIn(Path folder) {
    var made = new Certificate(folder.resolve("cert.pem"), folder.resolve("key.pem"));
    var command = new ArrayList<>(List.of(Programs.require("openssl").toString(), "req", "-x509"));
    command.addAll(List.of("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"));
    command.addAll(List.of("-subj", "/CN=localhost", "-days", "2"));
    command.addAll(List.of("-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"));
    command.addAll(List.of("-out", made.file.toString(), "-keyout", made.keyFile.toString()));
    ChildProcess.run(command);
    return made;
  }

  /** A client's context that trusts this certificate alone. */
  public SSLContext trustingContext() {
    try (InputStream pem = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("cannot trust " + file, e);
    }
  }
}
