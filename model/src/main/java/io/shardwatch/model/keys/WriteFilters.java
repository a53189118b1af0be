package io.shardwatch.model.keys;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.reads.FieldBounds;
import io.shardwatch.model.facts.reads.Targeting;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bson.BsonDocument;

/** What the known filters of a collection's writes need of its shard key. */
public record WriteFilters(CollectionEvidence collection) {
  /** The fields that every known write names beside the current key, in the order of the first. */
  public List<String> carriedFields() {
    List<Set<String>> filters =
        targeted().map(query -> equalities(query.parsed())).distinct().toList();
    return filters.isEmpty()
        ? List.of()
        : filters.get(0).stream()
            .filter(field -> !currentFields().contains(field))
            .filter(field -> filters.stream().allMatch(filter -> filter.contains(field)))
            .toList();
  }

  Check check(KeyPattern key) {
    List<Query> lacking = writes().filter(query -> !names(query, key.fields())).toList();
    if (lacking.isEmpty()) {
      boolean known = writes().findAny().isPresent() && !areIncomplete();
      return new Check(
          Check.Topic.WRITE_FILTERS, known ? Check.Result.OK : Check.Result.NOT_CHECKED);
    }
    List<String> missing =
        key.fields().stream()
            .filter(field -> lacking.stream().anyMatch(query -> !names(query, List.of(field))))
            .toList();
    boolean breaks =
        targeted().anyMatch(query -> !names(query, key.fields()) && needsTheWholeKey(query));
    return new Check(
        Check.Topic.WRITE_FILTERS,
        breaks ? Check.Result.BLOCKS : Check.Result.WARNING,
        List.of(
            new Check.Case(
                missing,
                lacking.size(),
                count(lacking) / Math.max(Double.MIN_NORMAL, count(collection.queries())))));
  }

  /** Whether there were more shapes of write than could be kept. */
  public boolean areIncomplete() {
    return !collection.statements().allMatch(Query::hasKnownFilter);
  }

  /** Whether some writes are known, and all that name the current key also name this one. */
  public boolean areKnownToCarry(KeyPattern key) {
    return targeted().findAny().isPresent()
        && targeted().allMatch(query -> names(query, key.fields()));
  }

  /** Whether a known write that names the current key lacks this one. */
  public boolean areKnownToLack(KeyPattern key) {
    return targeted().anyMatch(query -> !names(query, key.fields()));
  }

  /** Whether a known write fails unless its filter names one shard. */
  boolean anyNeedsTheWholeKey() {
    return targeted().anyMatch(this::needsTheWholeKey);
  }

  /** A write of unknown kind is taken for one that changes a single document. */
  private boolean needsTheWholeKey(Query query) {
    boolean lenientServer = collection.shape().isAtLeast(7, 1);
    return switch (requireNonNullElse(query.kind(), WriteKind.ONE)) {
      case MANY -> false;
      case UPSERT_MANY -> true;
      case UPSERT_ONE, FIND_AND_MODIFY -> !lenientServer;
      case ONE -> !lenientServer && !names(query, List.of("_id"));
    };
  }

  /** A write that works without the current key does not depend on having one. */
  private Stream<Query> targeted() {
    return writes().filter(query -> names(query, currentFields()));
  }

  private Stream<Query> writes() {
    return collection.queries().stream().filter(Query::write);
  }

  private List<String> currentFields() {
    KeyPattern current = collection.currentKey();
    return current == null ? List.of() : current.fields();
  }

  private static double count(List<Query> queries) {
    return queries.stream().mapToDouble(Query::count).sum();
  }

  private static boolean names(Query query, List<String> fields) {
    return equalities(query.parsed()).containsAll(fields);
  }

  /** The fields that a filter fixes to one value. */
  private static Set<String> equalities(BsonDocument filter) {
    Set<String> fields = new LinkedHashSet<>();
    filter.forEach(
        (field, condition) -> {
          List<FieldBounds.Interval> bounds = FieldBounds.of(condition, false);
          if (KeyPattern.isFieldPath(field)
              && !field.equals(CollectionDetails.OTHER_FIELD)
              && bounds.size() == 1
              && bounds.get(0).isPoint()) {
            fields.add(field);
          }
        });
    Targeting.clauses(filter, "$and").forEach(part -> fields.addAll(equalities(part)));
    return fields;
  }
}
