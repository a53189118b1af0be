package io.shardwatch.app.commands;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.files.DocumentFile;
import io.shardwatch.app.files.DumpMetadata;
import io.shardwatch.app.files.RoutingFile;
import io.shardwatch.app.files.YamlFile;
import io.shardwatch.app.output.ProgressLine;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.ReviewRequest;
import io.shardwatch.connectors.stored.Definition;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.DocumentSampler;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.sketch.FieldSampler;
import io.shardwatch.simulation.Foresight;
import io.shardwatch.simulation.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a review's evidence from files.
 *
 * @param wanted fields to search before any others
 * @param orderBy the field that tells in which order the documents were inserted, if one does
 */
record FileReview(
    String namespace,
    List<KeyPattern> keys,
    List<String> wanted,
    @Nullable String orderBy,
    Terminal terminal) {
  ReviewInput ofDocuments(Path file, int shards) {
    DumpMetadata dump = DumpMetadata.beside(file);
    Definition defined = dump.definition();
    var sampler =
        new DocumentSampler(
            keys,
            defined == null
                ? wanted
                : Stream.concat(wanted.stream(), defined.fields().stream()).toList(),
            orderBy);
    try (var progress = new ProgressLine(terminal.err())) {
      DocumentFile.read(
          file,
          document -> {
            sampler.add(document);
            progress.show(() -> "Read " + Figures.plural(sampler.count(), "document"));
          });
    }
    noteIf(sampler.hasLeftOutFields());
    CollectionEvidence collection =
        sampler.collection(namespace, ClusterShape.imagined(shards, dump.serverVersion()));
    return ReviewInput.of(
        defined == null
            ? collection
            : collection.knowing(
                new CollectionDetails(defined.indexes(), null, null, defined.collated()), null));
  }

  /**
   * @param shards in place of the scenario's
   */
  ReviewInput ofScenario(Path file, @Nullable Integer shards) {
    Scenario scenario =
        YamlFile.read(
                file, text -> Optional.ofNullable(Scenario.YAML.readValue(text, Scenario.class)))
            .orElseThrow(() -> new BadInputException(file + " is empty"));
    Scenario.Collection planned =
        scenario.collections().stream()
            .filter(collection -> namespace.equals(collection.name()))
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInputException(
                        file
                            + " has no collection "
                            + namespace
                            + "; it has "
                            + scenario.collections().stream()
                                .map(Scenario.Collection::name)
                                .toList()));
    int count = ReviewRequest.checkedShards(requireNonNullElse(shards, scenario.shards()));
    var foresight = new Foresight(scenario.withShards(count), planned);
    List<KeyPattern> all =
        Stream.concat(keys.stream(), Stream.ofNullable(planned.key()).map(KeyPattern::parse))
            .toList();
    var sampler = new DocumentSampler(all, wanted, orderBy);
    foresight.draw(DocumentSampler.SAMPLE_SIZE, sampler::add);
    return ReviewInput.of(
        sampler
            .collection(
                namespace,
                ClusterShape.imagined(count, ""),
                Traffic.Source.SCENARIO,
                foresight.bytes())
            .knowing(CollectionDetails.UNKNOWN.withQueries(foresight.queries()), null)
            .trying(all));
  }

  ReviewInput ofRecording(Path events, Path routing, RuleSettings settings) {
    Catalog catalog = RoutingFile.read(routing);
    var reviews = new Reviews(Shelves.onHeap());
    var replay =
        new Replay(
            catalog,
            new Scope(List.of(), List.of(), Map.of(namespace, keys)),
            settings,
            summary -> {
              if (summary instanceof Summary.OfCollection about
                  && about.namespace().equals(namespace)) {
                reviews.accept(summary);
              }
            });
    var fields = new FieldSampler(wanted, DocumentSampler.SAMPLE_SIZE);
    var input =
        new EventInput(
            events,
            terminal,
            record -> {
              if (record instanceof FeedRecord.Write write && write.namespace().equals(namespace)) {
                fields.add(write);
              }
            });
    boolean stored = catalog.sampleOf(namespace) != null;
    Set<String> written =
        (stored ? input.playEvenIfIdle(replay) : input.playInto(replay)).writes().keySet();
    if (!stored && !written.contains(namespace)) {
      throw new BadInputException(
          events
              + " has no writes to "
              + namespace
              + "; it has "
              + written.stream().limit(10).collect(Collectors.joining(", ")));
    }
    noteIf(fields.hasOverflowed());
    return replay
        .view()
        .reviewInputOf(namespace, reviews.trafficOf(namespace).with(fields))
        .trying(keys, orderBy);
  }

  private void noteIf(boolean fieldsWereLeftOut) {
    if (fieldsWereLeftOut) {
      terminal.note(
          "The documents have more fields than the "
              + FieldSampler.MAX_FIELDS
              + " that are searched. Give --field NAME for any that must be among them.");
    }
  }
}
