package io.shardwatch.model.mongo.routing;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One record of the catalog topic. Each states a fact that stays true, under a key of its own, so a
 * restarted connector needs no memory of what it sent and cannot overwrite the past.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = CatalogEntry.Membership.class, name = "membership"),
  @JsonSubTypes.Type(value = CatalogEntry.Primary.class, name = "primary"),
  @JsonSubTypes.Type(value = CatalogEntry.Layout.class, name = "layout"),
  @JsonSubTypes.Type(value = CatalogEntry.Ownership.class, name = "ownership"),
  @JsonSubTypes.Type(value = CatalogEntry.Progress.class, name = "progress"),
  @JsonSubTypes.Type(value = CatalogEntry.Details.class, name = "details"),
  @JsonSubTypes.Type(value = CatalogEntry.ClusterResources.class, name = "resources"),
  @JsonSubTypes.Type(value = CatalogEntry.SilentShards.class, name = "silent-shards"),
  @JsonSubTypes.Type(value = CatalogEntry.Logged.class, name = "activity"),
  @JsonSubTypes.Type(value = CatalogEntry.Part.class, name = "part")
})
public sealed interface CatalogEntry {

  String key();

  /**
   * The cluster's shards from some time on.
   *
   * @param sharded false for a plain replica set, which is listed as the only shard
   * @param serverVersion such as {@code 8.0.23}; empty where unknown
   * @param featureVersion the feature compatibility version, such as {@code 7.0}, if it was read
   */
  record Membership(
      ClusterTime since,
      List<Shard> shards,
      boolean sharded,
      String serverVersion,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String featureVersion)
      implements CatalogEntry {
    public Membership(
        ClusterTime since, List<Shard> shards, boolean sharded, String serverVersion) {
      this(since, shards, sharded, serverVersion, null);
    }

    @Override
    public String key() {
      return "membership/" + since.packed();
    }
  }

  /**
   * The shard that holds a database's unsharded collections from some time on.
   *
   * @param goneAt the first poll that no longer listed the database
   */
  record Primary(
      String database,
      ClusterTime since,
      String shard,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ClusterTime goneAt)
      implements CatalogEntry {
    public Primary(String database, ClusterTime since, String shard) {
      this(database, since, shard, null);
    }

    @Override
    public String key() {
      return "primary/" + database + '/' + since.packed();
    }
  }

  /**
   * One version of a collection that the config servers track. A refine or reshard starts another.
   *
   * @param sharded false for an unsharded collection that was moved off its primary shard
   * @param seenAt the poll that published this entry
   * @param goneAt the first poll that no longer listed it
   */
  record Layout(
      String namespace,
      UUID uuid,
      ClusterTime since,
      KeyPattern pattern,
      boolean sharded,
      Storage storage,
      ClusterTime seenAt,
      @Nullable ClusterTime goneAt)
      implements CatalogEntry {
    @Override
    public String key() {
      return "layout/" + uuid + '/' + since.packed() + '/' + namespace;
    }

    Layout observed(ClusterTime seen, @Nullable ClusterTime gone) {
      return new Layout(namespace, uuid, since, pattern, sharded, storage, seen, gone);
    }
  }

  /** A shard owns a range from some time on, until a later entry covers the same keys. */
  record Ownership(UUID uuid, KeyRange range, ClusterTime since, String shard)
      implements CatalogEntry {
    public Ownership {
      // Every chunk names one of a few shards.
      shard = shard.intern();
    }

    @Override
    public String key() {
      long bounds = Fingerprints.combine(range.min().fingerprint(), range.max().fingerprint());
      return "ownership/" + uuid + '/' + since.packed() + '/' + Long.toHexString(bounds);
    }
  }

  /**
   * Ends each poll.
   *
   * @param completeAsOf every change up to this time precedes this entry
   * @param baseline the connector's first poll since it started, which listed every collection
   */
  record Progress(ClusterTime completeAsOf, ClusterTime baseline) implements CatalogEntry {
    public static final String KEY = "progress";

    @Override
    public String key() {
      return KEY;
    }
  }

  /** A collection's indexes, sizes and queries, as last read. */
  record Details(String namespace, CollectionDetails details, ClusterTime seenAt)
      implements CatalogEntry {
    static String keyOf(String namespace) {
      return "details/" + namespace;
    }

    @Override
    public String key() {
      return keyOf(namespace);
    }
  }

  /** The cluster's disks, oplog window and past migrations, as last read. */
  record ClusterResources(Resources resources) implements CatalogEntry {
    static final String KEY = "resources";

    @Override
    public String key() {
      return KEY;
    }
  }

  /** A moment of a migration, an index build or a reshard. */
  record Logged(Activity activity) implements CatalogEntry {
    @Override
    public String key() {
      return "activity/" + activity.id();
    }
  }

  /** The shards of which mongos reaches no primary, as last read. */
  record SilentShards(List<String> shards) implements CatalogEntry {
    static final String KEY = "silent-shards";

    @Override
    public String key() {
      return KEY;
    }
  }

  /**
   * Some of the bytes of an entry that is too large for one record. Its parts are sent in order.
   *
   * @param whole the key of that entry
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Part(String whole, int index, int count, byte[] bytes, ClusterTime sentAt)
      implements CatalogEntry {
    static String keyOf(String whole, int index) {
      return "part/" + index + '/' + whole;
    }

    @Override
    public String key() {
      return keyOf(whole, index);
    }
  }
}
