package io.shardwatch.app.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.files.QueryFile;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.KnownFields;
import io.shardwatch.app.query.ReviewRequest;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.LiveOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.facts.reads.Targeting;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.query.QueryDigest;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
        "Find the best shard key: on a cluster at once, or from a running monitor, a recording,"
            + " exported documents or a scenario.")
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
      names = "--field",
      paramLabel = "NAME",
      description = "A field to search, beside those of indexes and queries. Repeat for more.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> fields = new ArrayList<>();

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
      names = "--scenario",
      paramLabel = "FILE",
      description = "Review a collection that has no data yet, from a description of its load.")
  private @Nullable Path scenario;

  @Option(
      names = "--server-version",
      paramLabel = "VERSION",
      description = "MongoDB's version, such as 8.0, where the files do not say.")
  private @Nullable String serverVersion;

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
    QueryFile.Contents known =
        queries == null
            ? QueryFile.Contents.NONE
            : QueryFile.read(queries, namespace, terminal::note);
    var request = new ReviewRequest(keys, known.queries(), shards);
    ReviewInput input = gather(name, known.queries(), terminal);
    if (input == null) {
      terminal.out().print(monitor.review(name, request, format));
      return 0;
    }
    var found = new KnownFields(input.whole());
    fields.forEach(field -> found.require(new KeyPattern(List.of(field), -1)));
    String version =
        Stream.of(serverVersion, input.whole().shape().featureVersion(), known.serverVersion())
            .filter(said -> said != null && !said.isEmpty())
            .findFirst()
            .orElse("");
    format.print(
        request.answer(
            input.with(collection -> collection.in(collection.routing().onVersion(version)))),
        terminal.out());
    return 0;
  }

  /** Null where a monitor has the evidence. */
  private @Nullable ReviewInput gather(
      String name, List<CollectionDetails.Query> known, Terminal terminal) {
    List<KeyPattern> candidates = keys.stream().map(KeyPattern::parse).toList();
    List<String> wanted =
        Stream.concat(
                fields.stream(),
                QueryDigest.oneOfEachShape(known).stream()
                    .flatMap(query -> Targeting.fieldsOf(query.parsed())))
            .distinct()
            .toList();
    var files = new FileReview(name, candidates, wanted, orderBy, terminal);
    MongoUri uri = live.uri();
    if (uri != null) {
      return new LiveReview(name, candidates, wanted, orderBy, terminal)
          .gather(uri, InspectionProgress.checked(live.duration()), rules.settings(List.of()));
    }
    if (documents != null) {
      return files.ofDocuments(documents, requireNonNull(shards));
    }
    if (scenario != null) {
      return files.ofScenario(scenario, shards);
    }
    return events == null
        ? null
        : files.ofRecording(events, requireNonNull(routing), rules.settings(List.of()));
  }

  private void requireOneSource() {
    long files = Stream.of(documents, events, scenario).filter(Objects::nonNull).count();
    if (files > 1
        || (events == null) != (routing == null)
        || (documents != null ? shards == null : namespace == null)) {
      throw new BadInputException(
          "give NAMESPACE for a running monitor, NAMESPACE --events FILE --routing FILE,"
              + " --documents FILE --shards N, NAMESPACE --scenario FILE, or NAMESPACE"
              + " --mongodb-uri URI");
    }
    if (live.uri() != null && files > 0) {
      throw new BadInputException("give either --mongodb-uri or files to review, not both");
    }
    if (serverVersion != null
        && (files == 0 || !serverVersion.matches("\\d{1,3}\\.\\d{1,3}(\\.\\d+)?"))) {
      throw new BadInputException(
          "--server-version is for a review of files, and is written like 8.0");
    }
    if (!fields.isEmpty()
        && ((files == 0 && live.uri() == null)
            || !fields.stream().allMatch(KeyPattern::isFieldPath))) {
      throw new BadInputException(
          "--field takes a name such as buyer.id, with --mongodb-uri or files; a monitor has only"
              + " the fields that it tracks");
    }
  }
}
