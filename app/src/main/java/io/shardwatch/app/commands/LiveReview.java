package io.shardwatch.app.commands;

import com.mongodb.MongoNamespace;
import com.mongodb.MongoServerException;
import io.shardwatch.app.mongo.Inspector;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.mongo.Preflight;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.support.Failure;
import io.shardwatch.model.engine.check.Inspection;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.rules.RuleSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a review's evidence straight from a cluster.
 *
 * @param wanted fields to read beside those of the keys and indexes
 * @param orderBy the field that tells in which order the documents were inserted, if one does
 */
record LiveReview(
    String namespace,
    List<KeyPattern> keys,
    List<String> wanted,
    @Nullable String orderBy,
    Terminal terminal) {
  /** With this many, the standard error of a value's share is at most half a point. */
  private static final int DOCUMENTS = 10_000;

  /** Each is read from every insert, and from every sampled document. */
  private static final int MAX_FIELDS = 24;

  ReviewInput gather(MongoUri uri, Duration duration, RuleSettings settings) {
    Inspector inspector = inspector(uri);

    Inspection inspection;
    try (var progress = new InspectionProgress(terminal)) {
      inspection = inspector.at(namespace, DOCUMENTS, duration, progress);
    }
    if (inspection.catalog().sampleOf(namespace) == null) {
      terminal.note(
          "No stored documents could be sampled, so this rests on the writes alone. The sample was"
              + " refused, timed out, or would have made a shard scan too much.");
    }
    // Of the tracked keys, only the given ones are candidates.
    return inspection
        .reviewInputOf(namespace, settings)
        .with(subject -> subject.trying(keys))
        .trying(keys, orderBy);
  }

  /** A plan counts the other collections' load, so this listens to all that the user may read. */
  private Inspector inspector(MongoUri uri) {
    // Tracking _id makes an unsharded collection's writes and documents worth sampling.
    List<KeyPattern> tracked =
        new ArrayList<>(keys.isEmpty() ? List.of(KeyPattern.HASHED_ID) : keys);
    Stream.of(
            Stream.ofNullable(orderBy),
            wanted.stream(),
            Inspector.indexedFields(uri, namespace).stream())
        .flatMap(fields -> fields)
        .distinct()
        .limit(MAX_FIELDS)
        .forEach(field -> tracked.add(new KeyPattern(List.of(field), -1)));
    Map<String, List<KeyPattern>> candidates =
        Map.of(namespace, tracked.stream().distinct().toList());
    try {
      var all = new Scope(List.of(), List.of(), candidates);
      return new Inspector(uri, all, Preflight.check(uri, all, false));
    } catch (Failure failure) {
      if (!(failure.getCause() instanceof MongoServerException)) {
        throw failure;
      }
      String database = new MongoNamespace(namespace).getDatabaseName();
      var own = new Scope(List.of(NamespaceGlob.parse(database)), List.of(), candidates);
      var inspector = new Inspector(uri, own, Preflight.check(uri, own, false));
      terminal.note(
          "The user may not watch the whole cluster, so only " + database + "'s load counts.");
      return inspector;
    }
  }
}
