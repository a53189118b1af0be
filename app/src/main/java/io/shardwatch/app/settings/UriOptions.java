package io.shardwatch.app.settings;

import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.model.BadInputException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The cluster to connect to, as the command's argument or as a setting. */
public final class UriOptions {
  @Parameters(
      paramLabel = "MONGODB_URI",
      arity = "0..1",
      description = "The mongos routers, such as mongodb://user:password@host:27017.")
  private @Nullable String argument;

  @Option(
      names = "--mongodb-uri",
      paramLabel = "URI",
      description =
          "The same as a setting. SHARDWATCH_MONGODB_URI keeps a password off the command line.")
  private @Nullable String setting;

  public Optional<MongoUri> given() {
    return Optional.ofNullable(argument == null ? setting : argument).map(MongoUri::parse);
  }

  public MongoUri required() {
    return given()
        .orElseThrow(
            () ->
                new BadInputException(
                    "give the cluster's URI, such as mongodb://localhost:27017, as an argument or"
                        + " in SHARDWATCH_MONGODB_URI"));
  }
}
