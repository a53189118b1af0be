package io.shardwatch.model.summary.fold;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One record of the summaries topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Summary.Writes.class, name = "writes"),
  @JsonSubTypes.Type(value = Summary.Mark.class, name = "mark"),
  @JsonSubTypes.Type(value = Summary.Dropped.class, name = "dropped"),
  @JsonSubTypes.Type(value = Summary.Candidate.class, name = "candidate"),
  @JsonSubTypes.Type(value = Summary.Gap.class, name = "gap"),
  @JsonSubTypes.Type(value = Summary.Review.class, name = "review"),
  @JsonSubTypes.Type(value = Summary.Abandon.class, name = "abandon"),
  @JsonSubTypes.Type(value = Summary.Muting.class, name = "mute")
})
public sealed interface Summary {

  /** A summary about one collection. */
  sealed interface OfCollection extends Summary {
    String namespace();
  }

  /**
   * Some or all of one collection's writes in one slice. Parts add up in any order.
   *
   * @param last the time of the latest of them
   * @param sketch null for an unsharded collection, and after a restart within the slice
   * @param held null where the sketches are of just these writes. Otherwise they are held back
   *     until the end of a step: each slice then has an empty span, and one more summary the whole
   *     step's
   */
  record Writes(
      long slice,
      String namespace,
      ShardCounts counts,
      ClusterTime last,
      @Nullable KeySketch sketch,
      @Nullable Span held)
      implements OfCollection {
    public Writes(
        long slice,
        String namespace,
        ShardCounts counts,
        ClusterTime last,
        @Nullable KeySketch sketch) {
      this(slice, namespace, counts, last, sketch, null);
    }

    public Span sketched() {
      return held == null ? new Span(slice, counts) : held;
    }

    /** False for counts whose sketches are still to come. */
    public boolean isSketched() {
      return held == null || !held.counts.equals(ShardCounts.NONE);
    }

    /** Without the sketch. */
    public Writes countsAs(String name) {
      return new Writes(slice, name, counts, last, null);
    }

    public Writes plus(Writes other) {
      return new Writes(
          Math.min(slice, other.slice),
          namespace,
          counts.plus(other.counts),
          last.max(other.last),
          Stream.of(sketch, other.sketch)
              .filter(Objects::nonNull)
              .reduce(KeySketch::plus)
              .orElse(null),
          held == null && other.held == null ? null : sketched().plus(other.sketched()));
    }
  }

  /**
   * The writes that some sketches were made from.
   *
   * @param from the first of their slices
   */
  record Span(long from, ShardCounts counts) {
    Span plus(Span other) {
      return new Span(Math.min(from, other.from), counts.plus(other.counts));
    }
  }

  /**
   * How far one input partition has come.
   *
   * @param frontier it has sent every slice that starts before this second
   * @param drainedOffset it has sent everything that it read before this offset
   * @param skipped since its previous mark
   */
  record Mark(String partition, long frontier, long drainedOffset, Skipped skipped)
      implements Summary {}

  /** A collection was dropped, or renamed away. */
  record Dropped(String namespace, ClusterTime time) implements OfCollection {}

  /** Those of the same writes that show a candidate key's fields. */
  record Candidate(long slice, String namespace, KeySketch sketch) implements OfCollection {}

  /**
   * A review that a person wants kept. It may come from any instance, and only the judge can store
   * it.
   *
   * @param json in its public form
   */
  record Review(String namespace, long at, String json) implements OfCollection {}

  /**
   * A person gives a plan up. Like a review, it may come from any instance.
   *
   * @param plan its id
   */
  record Abandon(String namespace, String plan) implements Summary {}

  /**
   * A person gives a mute or ends one. It too may come from any instance.
   *
   * @param kind the name of an alert kind's constant
   * @param field with {@code value}, a tenant
   */
  record Muting(
      long from,
      long until,
      String reason,
      @Nullable String kind,
      @Nullable String collection,
      @Nullable String shard,
      @Nullable String field,
      @Nullable KeyValue value)
      implements Summary {}

  /** A feed has lost its events between two epoch seconds. */
  record Gap(long from, long until) implements Summary {}
}
