package io.shardwatch.explain;

import io.shardwatch.model.Figures;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Lapse;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.Expectation;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Says how an alert stands that its rule does not confirm, and then what it was. */
record LapseText(KeyValues values) {
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  String of(Finding finding, Lapse lapse) {
    Measure now = lapse.now();
    String past =
        lapse.peak() && lapse.told() instanceof Symptom.OfShard peak
            ? "It was hot%s, and peaked at %s at %s."
                .formatted(
                    because(finding.cause()),
                    new MetricText(peak.metric()).rate(peak.reading().rate()),
                    time(lapse.toldAt()))
            : "At %s, %s%s."
                .formatted(time(lapse.toldAt()), was(lapse.told()), because(finding.cause()));
    if (now == null) {
      return "How "
          + (finding.kind() == AlertKind.CLUSTER_CAPACITY ? "the " : "")
          + finding.subject()
          + " stands now is not known. "
          + past;
    }
    if (finding.kind().isOfTheCluster() && now instanceof Measure.Whole whole) {
      return (lapse.why() == Verdict.Not.MUTED ? "This is muted. " : "This is clearing. ")
          + ClusterText.of(whole.symptom())
          + ' '
          + past;
    }
    if (now instanceof Measure.Over || now instanceof Measure.Whole) {
      return (lapse.why() == Verdict.Not.MUTED ? "This is muted. " : "This is over. ") + past;
    }
    if (now instanceof Measure.Load load) {
      return "%s %s: it now takes %s. %s"
          .formatted(
              finding.subject(),
              course(finding, lapse, load.reading()),
              FindingText.load(load.reading()),
              past);
    }
    return "%s: %s%s. %s"
        .formatted(
            lapse.why() == Verdict.Not.MUTED ? "This is muted" : "This is clearing",
            is(finding, now),
            lapse.why() == Verdict.Not.TOO_FEW_WRITES ? ", with too few writes to judge by" : "",
            past);
  }

  private static String course(Finding finding, Lapse lapse, Symptom.Reading now) {
    if (lapse.why() == Verdict.Not.MUTED) {
      return "has its load from a collection that is muted";
    }
    if (now.rate() >= now.limit()) {
      return "is over its hot line";
    }
    return finding.kind() == AlertKind.HOT_SHARD ? "is cooling" : "is not rising toward its line";
  }

  private static String is(Finding finding, Measure now) {
    String namespace = finding.namespace();
    if (now instanceof Measure.Share share
        && share.rate() == 0
        && finding.kind() == AlertKind.MONOTONIC_KEY) {
      return "no inserts into " + namespace + " now follow one edge";
    }
    if (now instanceof Measure.Share share) {
      String form =
          finding.kind() == AlertKind.HOT_KEY
              ? "the busiest key value now takes %s of the writes to %s (%s)"
              : "%s of the inserts into %s (%s) now follow one edge";
      return form.formatted(Figures.percent(share.share()), namespace, Figures.rate(share.rate()));
    }
    if (now instanceof Measure.Values few) {
      return "the key of %s now shows %s, with inserts at %s"
          .formatted(namespace, Figures.plural(few.values(), "value"), Figures.rate(few.rate()));
    }
    if (now instanceof Measure.Size size) {
      return "%s now has %s flagged as jumbo%s"
          .formatted(
              namespace,
              Figures.plural(size.flaggedChunks(), "chunk"),
              size.bytes() == null
                  ? ""
                  : ", and the value is at %s and gains %s a day"
                      .formatted(
                          Figures.bytes(size.bytes()),
                          Figures.bytes(Math.max(0, size.bytesPerSecond()) * 86_400)));
    }
    return namespace + " now takes " + Figures.rate(((Measure.Idle) now).rate());
  }

  private String was(Symptom told) {
    Expectation expected = told.expectation();
    String outlook =
        expected == null || expected.isReached()
            ? ""
            : " and was expected to reach its limit at about " + time(expected.at());
    if (told instanceof Symptom.OfShard shard) {
      return "it took " + new MetricText(shard.metric()).rate(shard.reading().rate()) + outlook;
    }
    if (told.kind().isOfTheCluster()) {
      return ClusterText.was(told) + outlook;
    }
    if (told instanceof Symptom.Stalled stalled) {
      return "the plan for " + stalled.namespace() + " had stalled";
    }
    if (told instanceof Symptom.HotKey hot) {
      return "%s took %s of its writes"
          .formatted(values.text(hot.key(), hot.value()), Figures.percent(hot.share()));
    }
    if (told instanceof Symptom.MovingEdge moving) {
      return "%s of its inserts went to one place in its key %s, on %s"
          .formatted(Figures.percent(moving.edge().share()), moving.key(), moving.shard());
    }
    if (told instanceof Symptom.FewValues few) {
      return "its inserts landed on only %s of its key %s"
          .formatted(Figures.plural(few.values(), "value"), few.key());
    }
    if (told instanceof Symptom.LargeValue large) {
      return values.text(large.key(), large.value())
          + " held "
          + Figures.bytes(large.bytes())
          + outlook;
    }
    return told instanceof Symptom.GrowingValue growing
        ? values.text(growing.key(), growing.value())
            + " had gained "
            + Figures.bytes(growing.bytes())
            + outlook
        : "MongoDB had flagged " + Figures.plural(((Symptom.FlaggedChunks) told).count(), "chunk");
  }

  private String because(@Nullable Cause cause) {
    if (cause == null) {
      return "";
    }
    if (cause instanceof Cause.HeavyValue heavy) {
      return ", because of " + values.text(heavy.key(), heavy.value()) + " in " + cause.namespace();
    }
    if (cause instanceof Cause.HotTenant tenant) {
      return ", because of "
          + values.text(tenant.key(), tenant.value())
          + " in "
          + cause.namespace();
    }
    return switch (cause.kind()) {
          case HOT_RANGE, HOT_TENANT -> ", because of busy key ranges of ";
          case MONOTONIC_KEY -> ", because of a monotonic key of ";
          case UNSHARDED_COLLECTION -> ", because of the unsharded collection ";
          case LARGE_DOCUMENTS -> ", because of large writes to ";
          case SLOW_OPERATIONS -> ", because of slow operations on ";
          case SLOW_SHARD -> ", because it was slow across its collections, above all ";
          case SWEEP -> ", because of a job that went through the keys of ";
          case TIME_SERIES -> ", because of the time-series collection ";
          case HOT_KEY, LOW_CARDINALITY -> ", because of too few key values in ";
        }
        + cause.namespace();
  }

  static String time(long second) {
    return MINUTE.format(Instant.ofEpochSecond(second));
  }
}
