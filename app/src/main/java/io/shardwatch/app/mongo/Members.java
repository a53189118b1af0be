package io.shardwatch.app.mongo;

import com.mongodb.ReadPreference;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCluster;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Which member of each shard serves a change stream. */
public enum Members {
  /** A secondary that keeps up, or the primary of a shard that has none. */
  SECONDARIES,
  /** As the URI's read preference says, and the primaries where it has none. */
  AS_IN_THE_URI;

  /** The least that MongoDB allows. It applies only at the moment when a stream is opened. */
  public static final long MAX_STALENESS_SECONDS = 90;

  /** What {@link #SECONDARIES} adds to a URI. */
  public static final String SECONDARY_OPTIONS =
      "readPreference=secondaryPreferred&maxStalenessSeconds=" + MAX_STALENESS_SECONDS;

  MongoCluster of(MongoClient client) {
    return this == AS_IN_THE_URI
        ? client
        : client.withReadPreference(
            ReadPreference.secondaryPreferred(MAX_STALENESS_SECONDS, TimeUnit.SECONDS));
  }

  /**
   * For a URI with placeholders, which cannot be parsed. One that is all placeholder, or names its
   * members, stays as it is.
   */
  public static String onSecondaries(String uri) {
    String shape = uri.replaceAll("\\$\\{[^}]*}", "x");
    if (!shape.startsWith("mongodb")
        || shape.toLowerCase(Locale.ROOT).contains("readpreference=")) {
      return uri;
    }
    String path = shape.indexOf('/', shape.indexOf("//") + 2) < 0 ? "/" : "";
    return uri + (shape.contains("?") ? "&" : path + '?') + SECONDARY_OPTIONS;
  }
}
