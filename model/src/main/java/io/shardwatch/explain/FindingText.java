package io.shardwatch.explain;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Lapse;
import io.shardwatch.model.rules.Origin;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.recurrence.Recurrence;
import java.util.List;
import java.util.stream.Collectors;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** Says what is wrong, and why. */
public record FindingText(KeyValues values) {
  private static final int CHUNKS_NAMED = 3;

  /** Below this rate, a finding rests on the stored documents alone. */
  private static final double IDLE_RATE = 0.001;

  public String of(Finding finding) {
    Lapse lapse = finding.lapse();
    Recurrence pattern = finding.pattern();
    return (lapse == null ? confirmed(finding) : new LapseText(values).of(finding, lapse))
        + (pattern == null ? "" : ' ' + PatternText.of(pattern));
  }

  private String confirmed(Finding finding) {
    Symptom symptom = finding.symptom();
    if (symptom instanceof Symptom.OfShard shard) {
      return shard.shard()
          + " takes "
          + load(shard.reading())
          + (shard instanceof Symptom.Heating heating
              ? trend(heating, finding.severity() != Severity.INFO)
              : "")
          + (finding.cause() == null
              ? ""
              : ", because " + because(finding.cause(), finding.metric()))
          + '.'
          + (finding.origin() == null ? "" : clients(finding.origin().clients()));
    }
    if (finding.kind().isOfTheCluster()) {
      return ClusterText.of(symptom);
    }
    if (symptom instanceof Symptom.Stalled stalled) {
      return "The plan for %s has stalled, with %d of %s done.%s"
          .formatted(
              stalled.namespace(),
              stalled.stepsDone(),
              Figures.plural(stalled.steps(), "step"),
              ActivityText.failures(stalled.failures(), stalled.lastError()));
    }
    if (symptom instanceof Symptom.HotKey hot) {
      return "%s takes %s of the writes to %s (%s), and no split can divide one key value; the limit on %s is %s."
          .formatted(
              values.text(hot.key(), hot.value()),
              Figures.percent(hot.share()),
              hot.namespace(),
              Figures.rate(hot.rate()),
              Figures.plural(hot.shards(), "shard"),
              Figures.percent(hot.limit()));
    }
    if (symptom instanceof Symptom.MovingEdge moving) {
      Edge edge = moving.edge();
      return "%s of the inserts into %s (%s) %s of its key %s%s, so they all land on one shard, now %s."
          .formatted(
              Figures.percent(edge.share()),
              moving.namespace(),
              insertRate(moving.rate()),
              course(edge),
              moving.key(),
              edge.prefix().size() == 0
                  ? ""
                  : " within " + values.text(moving.key(), edge.prefix()),
              edge.shard());
    }
    if (symptom instanceof Symptom.FewValues few) {
      return "Inserts into %s (%s) land on only %s of its key %s, and new ones have all but stopped appearing; an even spread over %s needs at least %s."
          .formatted(
              few.namespace(),
              insertRate(few.rate()),
              Figures.plural(few.values(), "value"),
              few.key(),
              Figures.plural(few.shards(), "shard"),
              Figures.count(few.limit()));
    }
    return jumbo((Symptom.OfKey) symptom);
  }

  private static String clients(List<Origin.Client> clients) {
    return clients.isEmpty()
        ? ""
        : clients.stream()
            .map(
                client ->
                    "%s %s by %s"
                        .formatted(
                            Figures.percent(client.share()),
                            client.operation(),
                            client.application().isEmpty()
                                ? "a client without an appName"
                                : ShellSyntax.of(new BsonString(client.application()))))
            .collect(Collectors.joining(", ", " Its operations in progress there were ", "."));
  }

  String jumbo(Symptom.OfKey symptom) {
    if (symptom instanceof Symptom.LargeValue large) {
      return holding(large);
    }
    return symptom instanceof Symptom.GrowingValue growing
        ? growth(growing)
        : flagged((Symptom.FlaggedChunks) symptom);
  }

  /** Such as {@code 12 MB (measured)}. */
  static String size(double bytes, double margin, ValueSize.Basis basis) {
    String bound = margin < 1 ? "" : ", ± " + Figures.bytes(margin);
    return switch (basis) {
      case SAMPLED -> Figures.bytes(bytes) + " (from a sample" + bound + ')';
      case MEASURED -> Figures.bytes(bytes) + " (measured" + bound + ')';
      case AT_LEAST ->
          "at least " + Figures.bytes(bytes) + " (measured up to a limit" + bound + ')';
    };
  }

  private String holding(Symptom.LargeValue large) {
    boolean onlyNear = large.expectation() == null && large.bytes() < large.limit();
    return "%s holds %s of %s, on %s; %s %s, beyond which the balancer cannot move its range.%s"
        .formatted(
            values.text(large.key(), large.value()),
            size(large.bytes(), large.margin(), large.basis()),
            large.namespace(),
            large.shard(),
            onlyNear ? "it is near" : outlook(large.expectation(), large.bytesPerSecond()),
            Figures.bytes(large.limit()),
            large.flaggedChunks() == 0
                ? ""
                : " MongoDB has flagged "
                    + Figures.plural(large.flaggedChunks(), "chunk")
                    + " as jumbo.");
  }

  private static String outlook(@Nullable Expectation expected, double bytesPerSecond) {
    return expected == null
        ? "it has passed"
        : "at %s a day, in about %s it will pass"
            .formatted(
                Figures.bytes(bytesPerSecond * 86_400),
                Durations.describe(expected.at() - expected.madeAt()));
  }

  private static String insertRate(double rate) {
    return rate < IDLE_RATE ? "going by its stored documents" : Figures.rate(rate);
  }

  private String flagged(Symptom.FlaggedChunks chunks) {
    String named =
        chunks.ranges().stream()
            .limit(CHUNKS_NAMED)
            .map(
                range ->
                    "from "
                        + values.bound(chunks.key(), range.min())
                        + " to "
                        + values.bound(chunks.key(), range.max()))
            .collect(Collectors.joining("; "));
    return "MongoDB has flagged %s of %s as jumbo, so the balancer cannot move %s%s%s."
        .formatted(
            Figures.plural(chunks.count(), "chunk"),
            chunks.namespace(),
            chunks.count() == 1 ? "it" : "them",
            named.isEmpty() ? "" : ": " + named,
            !named.isEmpty() && chunks.count() > CHUNKS_NAMED ? "; and more" : "");
  }

  private String growth(Symptom.GrowingValue growing) {
    return "%s has gained %s in %s in the last %s; %s %s, beyond which the balancer cannot move its range."
        .formatted(
            values.text(growing.key(), growing.value()),
            Figures.bytes(growing.bytes()),
            growing.namespace(),
            Durations.describe(growing.seconds()),
            outlook(growing.expectation(), growing.bytesPerSecond()),
            Figures.bytes(growing.limit()));
  }

  private String because(Cause cause, Metric metric) {
    if (cause instanceof Cause.HeavyValue heavy) {
      return "%s takes %s of the %s %s"
          .formatted(
              values.text(heavy.key(), heavy.value()),
              Figures.percent(heavy.share()),
              metric == Metric.READS ? "reads of" : "writes to",
              heavy.namespace());
    }
    if (cause instanceof Cause.HotTenant tenant) {
      return "the tenant %s takes %s of the writes to %s"
          .formatted(
              values.text(tenant.key(), tenant.value()),
              Figures.percent(tenant.share()),
              tenant.namespace());
    }
    if (cause instanceof Cause.KeyEdge moving) {
      return "%s of the inserts into %s %s of its key %s"
          .formatted(
              Figures.percent(moving.edge().share()),
              moving.namespace(),
              course(moving.edge()),
              moving.key());
    }
    if (cause instanceof Cause.Sweep sweep) {
      return "%s of the writes to %s are updates or deletes that go through its key %s in %s order"
          .formatted(
              Figures.percent(sweep.share()),
              sweep.namespace(),
              sweep.key(),
              Labels.of(sweep.direction()));
    }
    if (cause instanceof Cause.CoarseKey coarse) {
      return "the key %s of %s has only %s"
          .formatted(coarse.key(), coarse.namespace(), Figures.plural(coarse.values(), "value"));
    }
    if (cause instanceof Cause.ReadRange range) {
      return "%s of the reads of %s ask for the keys from %s to %s"
          .formatted(
              Figures.percent(range.share()),
              range.namespace(),
              values.bound(range.key(), range.from()),
              values.bound(range.key(), range.to()));
    }
    if (cause instanceof Cause.LargeWrites large) {
      return "its writes are larger than its peers': those to %s average %s"
          .formatted(large.namespace(), Figures.bytes(large.bytes()));
    }
    if (cause instanceof Cause.Slow slow) {
      return slowness(slow);
    }
    if (cause.namespace().equals(Limits.OTHER_COLLECTIONS) && metric != Metric.WRITES) {
      return "of collections that are not known by name";
    }
    return switch (cause.kind()) {
      case HOT_RANGE -> "busy key ranges of " + cause.namespace() + " are on it";
      case TIME_SERIES -> "of the time-series collection " + cause.namespace();
      default -> cause.namespace() + " is not sharded";
    };
  }

  private static String slowness(Cause.Slow slow) {
    Double usual = slow.usualSeconds();
    return "%soperations on %s take %s ms there%s"
        .formatted(
            slow.wholeShard() ? "it is slow across its collections: " : "",
            slow.namespace(),
            Figures.amount(1000 * slow.seconds()),
            usual == null ? "" : ", and " + Figures.amount(1000 * usual) + " ms on its peers");
  }

  private static String course(Edge edge) {
    return edge.handsOver()
        ? "go to one value after another"
        : "follow the " + Labels.of(edge.direction()) + " edge";
  }

  static String load(Symptom.Reading reading) {
    var unit = new MetricText(reading.metric());
    var text = new StringBuilder(unit.rate(reading.rate()));
    Double usual = reading.usualRate();
    if (usual != null) {
      text.append(
          usual == 0
              ? " while its peers usually take none"
              : (reading.bySize()
                      ? ", %s× the %s that would make it as full as its peers"
                      : ", %s× its peers' usual %s")
                  .formatted(Figures.amount(reading.rate() / usual), unit.amount(usual)));
    }
    Double capacity = reading.capacity();
    if (capacity != null) {
      text.append(
          ", which is %s of its capacity of %s"
              .formatted(Figures.percent(reading.rate() / capacity), unit.capacity(capacity)));
    }
    return text.toString();
  }

  private String trend(Symptom.Heating heating, boolean sure) {
    Expectation expected = heating.expectation();
    String line =
        heating.toCapacity()
            ? "its capacity"
            : "the hot line of " + new MetricText(heating.metric()).rate(heating.reading().limit());
    String whose = heating.source() == null ? null : values.text(heating.source());
    String rising =
        heating.course() == Forecast.Course.DAILY_PEAK
            ? whose == null ? "Its daily peak" : "The daily peak of " + whose
            : whose == null ? "It" : "The load of " + whose;
    return ". %s has been rising%s for %s%s %s"
        .formatted(
            rising,
            heating.course() == Forecast.Course.ACCELERATING ? " faster and faster" : "",
            Durations.describe(heating.trendSeconds()),
            whose == null ? " and" : ", and " + heating.shard(),
            expected.isReached()
                ? "is over " + line
                : "%s reach %s in about %s (%s to %s)"
                    .formatted(
                        sure ? "will" : "may",
                        line,
                        Durations.describe(expected.at() - expected.madeAt()),
                        Durations.describe(expected.earliest() - expected.madeAt()),
                        Durations.describe(expected.latest() - expected.madeAt())));
  }
}
