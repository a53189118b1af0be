package io.shardwatch.app.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ConnectionString;
import com.mongodb.MongoConfigurationException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.app.support.Failure;
import io.shardwatch.connectors.catalog.CatalogReader;
import io.shardwatch.model.BadInputException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connection string that never shows its password. */
public final class MongoUri {
  private static final Pattern PASSWORD = Pattern.compile("(://[^:/@\\s]*:).*@");
  private static final Pattern SECRET_OPTION =
      Pattern.compile("(?i)([?&;](?:\\w*password|authMechanismProperties)=)[^&;\\s]*");
  private static final String ENCODE_PASSWORD =
      "in a user name or password, write @ : / ? # % as %40 %3A %2F %3F %23 %25";

  private final String text;
  private final ConnectionString parsed;

  private MongoUri(String text, ConnectionString parsed) {
    this.text = text;
    this.parsed = parsed;
  }

  public static MongoUri parse(String typed) {
    String text = typed.strip();
    if (!text.startsWith("mongodb://") && !text.startsWith("mongodb+srv://")) {
      throw new BadInputException(
          "the URI must start with mongodb:// or mongodb+srv://, as in mongodb://localhost:27017");
    }
    boolean hasUser = text.contains("@");
    try {
      var parsed = new ConnectionString(text);
      if (hasUser && parsed.getUsername() == null) {
        // A bare / or ? cut the password in two, and its first half would pass for a port.
        throw new BadInputException("the URI is not valid; " + ENCODE_PASSWORD);
      }
      return new MongoUri(text, parsed);
    } catch (IllegalArgumentException e) {
      // The driver quotes what it cannot parse, which may be part of a password.
      throw new BadInputException(
          "the URI is not valid"
              + (hasUser
                  ? "; check its hosts and options, and " + ENCODE_PASSWORD
                  : ": " + e.getMessage()),
          e);
    } catch (MongoConfigurationException e) {
      throw new Failure("cannot look up the mongodb+srv host in DNS; check its name", e);
    }
  }

  public static String hidePasswords(String message) {
    return SECRET_OPTION
        .matcher(PASSWORD.matcher(message).replaceAll("$1***@"))
        .replaceAll("$1***");
  }

  /** With the password, for a connector that runs in this process. */
  public String withSecrets() {
    return text;
  }

  /** The same, for a connector whose stream those members serve. */
  public String withSecrets(Members members) {
    if (members == Members.AS_IN_THE_URI) {
      return text;
    }
    if (text.contains("?")) {
      return text
          + (text.endsWith("?") || text.endsWith("&") ? "" : "&")
          + Members.SECONDARY_OPTIONS;
    }
    boolean hasPath = text.indexOf('/', text.indexOf("://") + "://".length()) >= 0;
    return text + (hasPath ? "?" : "/?") + Members.SECONDARY_OPTIONS;
  }

  /** Secondaries spare the primaries that may be getting hot, but the user's own choice stands. */
  public Members streamMembers() {
    return parsed.getReadPreference() == null ? Members.SECONDARIES : Members.AS_IN_THE_URI;
  }

  public boolean hasSecrets() {
    return !hidePasswords(text).equals(text);
  }

  MongoClient connect() {
    if (option("tlsCertificateKeyFile").isPresent()) {
      throw new BadInputException(
          "Java takes a client certificate from a key store, not from tlsCertificateKeyFile; see"
              + " docs/deployment.md");
    }
    option("tlsCAFile").map(Path::of).ifPresent(TrustedCertificates::add);
    return MongoClients.create(CatalogReader.clientSettings(parsed));
  }

  @Nullable String user() {
    return parsed.getUsername();
  }

  /** The hosts alone. */
  @Override
  public String toString() {
    return String.join(",", parsed.getHosts());
  }

  private Optional<String> option(String name) {
    return Pattern.compile("(?i)[?&]" + name + "=([^&]+)")
        .matcher(text)
        .results()
        .findFirst()
        .map(found -> URLDecoder.decode(found.group(1), UTF_8));
  }
}
