package io.shardwatch.app.settings;

import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.model.BadInputException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For a command that reads the cluster itself, in place of asking a monitor. */
public final class LiveOptions {
  @Option(
      names = "--mongodb-uri",
      paramLabel = "URI",
      description = "Go by a sample of the stored documents and a short stretch of writes.")
  private @Nullable String uri;

  @Option(
      names = Settings.LIVE,
      description = "The same, with the URI from SHARDWATCH_MONGODB_URI or the settings file.")
  private boolean live;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      defaultValue = "20s",
      description = "How long to listen to the cluster's writes.")
  private Duration duration;

  /** Null where the cluster is not to be read. */
  public @Nullable MongoUri uri() {
    if (live && uri == null) {
      throw new BadInputException("--live needs the cluster's URI in SHARDWATCH_MONGODB_URI");
    }
    return uri == null ? null : MongoUri.parse(uri);
  }

  public Duration duration() {
    return duration;
  }
}
