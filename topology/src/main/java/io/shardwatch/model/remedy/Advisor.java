package io.shardwatch.model.remedy;

import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Remedy;
import io.shardwatch.model.event.Operation;
import io.shardwatch.model.key.Abbreviation;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.routing.KeyRange;
import io.shardwatch.model.routing.Shard;
import io.shardwatch.model.routing.ZoneRange;
import io.shardwatch.model.sketch.Row;
import io.shardwatch.model.trend.EdgeFinder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Remedies for one sharded collection.
 *
 * @param rates the writes per second of each shard, which moves should even out
 * @param sample the collection's recent writes
 * @param ownedRange the unbroken range that one shard holds around a position
 */
public record Advisor(
    CatalogEntry.Layout layout,
    ClusterShape shape,
    Map<String, Double> rates,
    List<SampledWrite> sample,
    Function<KeyValue, KeyRange> ownedRange) {
  private static final String ID = "_id";

  /** One document is to blame when it takes this much of its key value's writes. */
  private static final double ONE_DOCUMENT_SHARE = 0.5;

  private static final String KEEP_IN_PLACE =
      " The balancer evens out bytes and could move the ranges back, so the commands turn it off"
          + " for this collection; to turn it on again, first pin the ranges with zones.";

  public Remedy forHotRange(String shard) {
    List<SampledWrite> onShard =
        sample.stream().filter(write -> write.row().shard().equals(shard)).toList();
    MovePlan plan =
        MovePlan.level(
            shard,
            rates,
            stretches(shard, onShard, write -> layout.pattern().position(write.row().key())));
    if (plan.moves().isEmpty()) {
      return Remedy.advice(
          "The key of %s is fine, but no move would cool %s by much: no shard that may take its ranges is cooler, or its writes are spread too thinly to pick any. Add a shard%s."
              .formatted(
                  layout.namespace(),
                  shard,
                  layout.storage().zones().isEmpty() ? "" : " to its zone"));
    }
    return new Remedy(
        "The key of "
            + layout.namespace()
            + " is fine; only the placement is wrong. "
            + relief(shard, plan),
        commands().move(layout.pattern(), plan.moves()),
        Commands.boundsIn(layout.pattern(), plan.moves()));
  }

  public Remedy forHeavyValue(KeyValue value) {
    List<SampledWrite> writes =
        sample.stream().filter(write -> write.row().key().equals(value)).toList();
    Map<KeyValue, Double> byDocument =
        writes.stream()
            .collect(
                Collectors.groupingBy(
                    write -> write.row().id(), Collectors.summingDouble(SampledWrite::rate)));
    double total = writes.stream().mapToDouble(SampledWrite::rate).sum();
    if (layout.pattern().fields().contains(ID)
        || (writes.size() > 2
            && Collections.max(byDocument.values()) >= ONE_DOCUMENT_SHARE * total)) {
      return Remedy.advice(
          "These writes go to one document, so no shard key can spread them. The application must"
              + " change: batch the writes, or divide the document, as with a counter kept in"
              + " several parts.");
    }
    KeyPattern refined = refinedKey();
    if (refined == null || writes.isEmpty()) {
      return forUnmovableRange();
    }
    String shard =
        writes.stream()
            .map(SampledWrite::row)
            .max(Comparator.comparing(Row::time))
            .orElseThrow()
            .shard();
    MovePlan plan =
        MovePlan.level(
            shard,
            rates,
            stretches(
                shard,
                writes,
                write -> refined.position(write.row().key().append(write.row().id().field(0)))));
    List<String> steps =
        new ArrayList<>(List.of(commands().createIndex(refined), commands().refine(refined)));
    String advice =
        "Refine the key to " + refined + ", so that the value can be split; that moves no data. ";
    if (plan.moves().isEmpty()) {
      return new Remedy(
          advice + "Then move part of its range to a cooler shard.", steps, List.of());
    }
    steps.addAll(commands().move(refined, plan.moves()));
    return new Remedy(
        advice + relief(shard, plan), steps, Commands.boundsIn(refined, plan.moves()));
  }

  /** Makes a heavy value splittable. */
  public Remedy forUnmovableRange() {
    if (layout.pattern().fields().contains(ID)) {
      return Remedy.advice(
          "The key holds _id, so every range can be split. Split the flagged chunks with"
              + " sh.splitFind, which clears their flag.");
    }
    KeyPattern refined = refinedKey();
    if (refined == null) {
      return reshard(
          "A key can have only one hashed field, and _id rises, so refining with it would keep the"
              + " value's inserts on one shard.",
          layout.pattern().withHashedIdAfter(layout.pattern().size()));
    }
    return new Remedy(
        "Refine the key to "
            + refined
            + ", so that the value can be split; that moves no data, and the balancer then can.",
        List.of(commands().createIndex(refined), commands().refine(refined)),
        List.of());
  }

  /**
   * @param prefixFields how many fields come before the one that moves
   * @param valuesRepeat whether many inserts share each value, so that hashing it cannot spread
   *     them
   */
  public Remedy forEdge(int prefixFields, boolean valuesRepeat) {
    KeyPattern hashed = new KeyPattern(layout.pattern().fields(), prefixFields);
    return reshard(
        "Moving chunks would only move the hot spot.",
        valuesRepeat ? layout.pattern().withHashedIdAfter(prefixFields) : hashed);
  }

  public Remedy forFewValues() {
    return reshard(
        "No placement spreads so few values evenly.",
        layout.pattern().withHashedIdAfter(layout.pattern().size()));
  }

  private Remedy reshard(String why, KeyPattern key) {
    String zones =
        layout.storage().zones().isEmpty()
            ? ""
            : " A reshard drops its zones; the review gives the command with them.";
    String advice =
        "%s Reshard %s; %s spreads these writes, but check first that your main queries still reach few shards. Resharding needs free space for twice the collection and its indexes, I/O under 50%% and CPU under 80%%.%s"
            .formatted(why, layout.namespace(), key, zones);
    return new Remedy(
        advice,
        List.of(commands().createIndex(key), commands().reshard(key, List.of(), List.of())),
        List.of());
  }

  /** The key plus {@code _id} in a form that does not rise; null if there is none. */
  private @Nullable KeyPattern refinedKey() {
    KeyPattern key = layout.pattern();
    if (key.hashedField() < 0) {
      return layout.pattern().withHashedIdAfter(key.size());
    }

    List<Row> ids =
        sample.stream()
            .map(SampledWrite::row)
            .filter(row -> row.operation() == Operation.INSERT)
            .map(
                row ->
                    new Row(
                        row.draw(),
                        row.time(),
                        row.operation(),
                        row.id(),
                        row.id(),
                        0,
                        row.shard()))
            .toList();
    boolean rises =
        ids.stream().anyMatch(row -> row.id().field(0).isObjectId())
            || EdgeFinder.busiestEdge(KeyPattern.ID, ids).isPresent();
    return rises ? null : key.withId();
  }

  private List<MovePlan.Stretch> stretches(
      String shard, List<SampledWrite> writes, Function<SampledWrite, KeyValue> position) {
    NavigableMap<KeyValue, Double> points = new TreeMap<>();
    writes.stream()
        .filter(
            write ->
                write.row().shard().equals(shard)
                    && !Abbreviation.isCut(write.row().key())
                    && !Abbreviation.isCut(write.row().id()))
        .forEach(write -> points.merge(position.apply(write), write.rate(), Double::sum));
    List<MovePlan.Stretch> stretches = new ArrayList<>();
    while (!points.isEmpty()) {
      KeyValue first = points.firstKey();
      KeyRange owned = ownedRange.apply(first);
      Optional<ZoneRange> zone = zoneOf(first);
      List<MovePlan.Point> run = new ArrayList<>();
      do {
        Map.Entry<KeyValue, Double> next = points.pollFirstEntry();
        run.add(new MovePlan.Point(next.getKey(), next.getValue()));
      } while (!points.isEmpty()
          && owned.contains(points.firstKey())
          && zone.equals(zoneOf(points.firstKey()))
          && noZoneBetween(zone, first, points.firstKey()));
      Set<String> allowed =
          shape.shards().stream()
              .filter(
                  other ->
                      !other.draining()
                          && zone.map(range -> other.zones().contains(range.zone())).orElse(true))
              .map(Shard::id)
              .collect(Collectors.toSet());
      stretches.add(new MovePlan.Stretch(run, allowed));
    }
    return stretches;
  }

  private Optional<ZoneRange> zoneOf(KeyValue position) {
    return layout.storage().zones().stream()
        .filter(zone -> zone.range().contains(position))
        .findFirst();
  }

  private boolean noZoneBetween(Optional<ZoneRange> inside, KeyValue from, KeyValue to) {
    return inside.isPresent()
        || layout.storage().zones().stream()
            .noneMatch(zone -> new KeyRange(from, to).contains(zone.range().min()));
  }

  private String relief(String shard, MovePlan plan) {
    double rate = rates.getOrDefault(shard, 0.0);
    String targets =
        plan.moves().stream()
            .map(Commands.Placed::shard)
            .distinct()
            .collect(Collectors.joining(", "));
    return "These moves to %s should take %s from %s to about %s.%s"
        .formatted(
            targets,
            shard,
            Figures.amount(rate),
            Figures.rate(Math.max(0, rate - plan.relief())),
            KEEP_IN_PLACE);
  }

  private Commands commands() {
    return new Commands(layout.namespace());
  }
}
