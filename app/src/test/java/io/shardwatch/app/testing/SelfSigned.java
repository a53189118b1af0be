package io.shardwatch.app.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a server's TLS certificate. */
final class SelfSigned {
  private SelfSigned() {}

  /** Writes the certificate to that file, and returns it behind its private key, as PEM. */
  static String forLocalhost(Path certificate) throws Exception {
    Path privateKey = certificate.resolveSibling("test-key.pem");
    Program.run(
        Program.command(
            Tools.fromDebian("openssl", "openssl"),
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-days",
            "2",
            "-subj",
            "/CN=localhost",
            "-addext",
            "subjectAltName=DNS:localhost,IP:127.0.0.1",
            "-keyout",
            privateKey,
            "-out",
            certificate));
    return Files.readString(privateKey) + Files.readString(certificate);
  }
}
