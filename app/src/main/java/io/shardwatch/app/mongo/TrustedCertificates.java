package io.shardwatch.app.mongo;

import io.shardwatch.app.support.Failure;
import io.shardwatch.model.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Honours a URI's {@code tlsCAFile}, which mongosh knows and the Java driver does not. */
final class TrustedCertificates {
  private TrustedCertificates() {}

  /** For the whole process, because the official connector takes no setting for it. */
  static void add(Path pemFile) {
    try (InputStream pem = Files.newInputStream(pemFile)) {
      List<Certificate> trusted =
          new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      trusted.addAll(
          List.of(((X509TrustManager) trustIn(null).getTrustManagers()[0]).getAcceptedIssuers()));
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : trusted) {
        store.setCertificateEntry("trusted-" + store.size(), certificate);
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trustIn(store).getTrustManagers(), null);
      SSLContext.setDefault(context);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read the tlsCAFile " + pemFile + ": " + Failure.reason(e), e);
    } catch (GeneralSecurityException e) {
      throw new BadInputException(
          "the tlsCAFile " + pemFile + " does not hold PEM certificates", e);
    }
  }

  private static TrustManagerFactory trustIn(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory;
  }
}
