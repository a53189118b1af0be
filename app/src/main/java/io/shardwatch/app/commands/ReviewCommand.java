package io.shardwatch.app.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.files.DocumentFile;
import io.shardwatch.app.files.QueryFile;
import io.shardwatch.app.files.RoutingFile;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.output.ProgressLine;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.ReviewRequest;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.LiveOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.keys.DocumentSampler;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "review",
    description =
        "Compare shard keys: on a cluster at once, or from a running monitor, a recording or"
            + " exported documents.")
public final class ReviewCommand implements Callable<Integer> {
  private static final String UNNAMED = "db.collection";

  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "NAMESPACE",
      arity = "0..1",
      description =
          "The collection, such as shop.orders. With --documents it only names it in commands.")
  private @Nullable String namespace;

  @Option(
      names = "--key",
      paramLabel = "JSON",
      description = "A candidate, such as '{tenantId: 1, _id: \"hashed\"}'. Repeat for more.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--queries",
      paramLabel = "FILE",
      description =
          "The server's JSON log, profiler entries, sampled queries, or one {filter} a line.")
  private @Nullable Path queries;

  @Option(
      names = "--format",
      paramLabel = "markdown|html|json",
      defaultValue = "markdown",
      description = "The form of the review.")
  private ReportFormat format;

  @Mixin private LiveOptions live;

  @Option(
      names = "--events",
      paramLabel = "FILE",
      description = "Review a recording, with --routing.")
  private @Nullable Path events;

  @Option(names = "--routing", paramLabel = "FILE", description = "The recording's routing.")
  private @Nullable Path routing;

  @Option(
      names = "--documents",
      paramLabel = "FILE",
      description = "Review mongoexport or mongodump output, with --shards.")
  private @Nullable Path documents;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "How many shards to plan for, where there are none yet.")
  private @Nullable Integer shards;

  @Option(
      names = "--order-by",
      paramLabel = "FIELD",
      description =
          "The field that gives the documents' insert order. Default: an ObjectId _id, else the"
              + " file's order.")
  private @Nullable String orderBy;

  @Mixin private MonitorClient monitor;
  @Mixin private RuleOptions rules;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws Exception {
    requireOneSource();
    String name = Scope.requireCollection(requireNonNullElse(namespace, UNNAMED));
    Terminal terminal = Terminal.of(command, true);
    List<KeyPattern> candidates = keys.stream().map(KeyPattern::parse).toList();
    var request =
        new ReviewRequest(
            keys,
            queries == null ? List.of() : QueryFile.read(queries, namespace, terminal::note),
            shards);
    ReviewInput input = null;
    MongoUri uri = live.uri();
    if (uri != null) {
      input =
          new LiveReview(name, candidates, orderBy, terminal)
              .gather(uri, InspectionProgress.checked(live.duration()), rules.settings(List.of()));
    } else if (documents != null) {
      input = fromDocuments(documents, name, candidates, terminal);
    } else if (events != null && routing != null) {
      input =
          fromRecording(events, routing, name, candidates, terminal).trying(candidates, orderBy);
    }
    if (input == null) {
      terminal.out().print(monitor.review(name, request, format));
    } else {
      format.print(request.answer(input), terminal.out());
    }
    return 0;
  }

  private void requireOneSource() {
    if (documents != null
        ? events != null || shards == null
        : namespace == null || (events == null) != (routing == null)) {
      throw new BadInputException(
          "give NAMESPACE for a running monitor, NAMESPACE --events FILE --routing FILE,"
              + " --documents FILE --shards N, or NAMESPACE --mongodb-uri URI");
    }
    if (live.uri() != null && (documents != null || events != null)) {
      throw new BadInputException("give either --mongodb-uri or files to review, not both");
    }
  }

  private ReviewInput fromDocuments(
      Path file, String name, List<KeyPattern> candidates, Terminal terminal) {
    if (candidates.isEmpty()) {
      throw new BadInputException("give at least one --key to try on the documents");
    }
    var sampler = new DocumentSampler(candidates, orderBy);
    try (var progress = new ProgressLine(terminal.err())) {
      DocumentFile.read(
          file,
          document -> {
            sampler.add(document);
            progress.show(() -> "Read " + Figures.plural(sampler.count(), "document"));
          });
    }
    return ReviewInput.of(sampler.collection(name, requireNonNull(shards), KeyLimits.DEFAULT));
  }

  private ReviewInput fromRecording(
      Path events, Path routing, String name, List<KeyPattern> candidates, Terminal terminal) {
    Catalog catalog = RoutingFile.read(routing);
    var reviews = new Reviews(Shelves.onHeap());
    var replay =
        new Replay(
            catalog,
            new Scope(List.of(), List.of(), Map.of(name, candidates)),
            rules.settings(List.of()),
            summary -> {
              if (summary instanceof Summary.OfCollection about && about.namespace().equals(name)) {
                reviews.accept(summary);
              }
            });
    var input = new EventInput(events, terminal);
    boolean stored = catalog.sampleOf(name) != null;
    Set<String> written =
        (stored ? input.playEvenIfIdle(replay) : input.playInto(replay)).writes().keySet();
    if (!stored && !written.contains(name)) {
      throw new BadInputException(
          events
              + " has no writes to "
              + name
              + "; it has "
              + written.stream().limit(10).collect(Collectors.joining(", ")));
    }
    return replay.reviewInputOf(name, reviews.trafficOf(name));
  }
}
