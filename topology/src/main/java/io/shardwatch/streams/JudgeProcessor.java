package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.explain.ReviewJson;
import io.shardwatch.explain.Shortened;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.ArchivingJudge;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.Watermarks;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.store.AlertMigration;
import io.shardwatch.store.StepMigration;
import io.shardwatch.store.StoredFormats;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds the judge, lets it advance as far as all partitions are complete, and sends its alerts. */
final class JudgeProcessor extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  private static final Logger LOG = LoggerFactory.getLogger(JudgeProcessor.class);
  private static final Duration ADVANCE_EVERY = Duration.ofMillis(100);
  private static final Duration REPORT_EVERY = Duration.ofSeconds(1);
  private static final Duration EXPIRE_CATALOG_EVERY = Duration.ofHours(1);

  /** Catching up pauses after this long, so that the transaction can commit. */
  private static final long MAX_ADVANCE_NANOS = Duration.ofMillis(500).toNanos();

  private final MonitorConfig config;
  private final Supplier<Watermarks.EndOffsets> endOffsets;
  private final Catalog catalog;
  private final MonitorListener listener;

  /** Null when the judge has changed since it was last asked. */
  private @Nullable Status status;

  /** The wall clock before which no further review is saved. */
  private long restUntilMillis;

  @SuppressWarnings("NullAway.Init") // Streams calls init first.
  private ArchivingJudge judge;

  @SuppressWarnings("NullAway.Init")
  private Watermarks watermarks;

  JudgeProcessor(
      MonitorConfig config,
      Catalog catalog,
      Supplier<Watermarks.EndOffsets> endOffsets,
      MonitorListener listener) {
    this.catalog = catalog;
    this.config = config;
    this.endOffsets = endOffsets;
    this.listener = listener;
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    super.init(context);

    var shelves = new StoreShelves(context.getStateStore(MonitorTopology.JUDGE_STORE));
    new AlertMigration(shelves).run(config.rules().debounce());
    StepMigration.run(shelves);
    judge =
        new ArchivingJudge(
            config.rules(),
            catalog,
            config.scope(),
            config.feeds().silence(),
            shelves,
            this::publish);

    watermarks =
        new Watermarks(
            shelves, partition -> config.feeds().connectorOf(partition, config.topics()));
    status = null;
    report();
    context.schedule(ADVANCE_EVERY, PunctuationType.WALL_CLOCK_TIME, this::advance);
    context.schedule(REPORT_EVERY, PunctuationType.WALL_CLOCK_TIME, now -> report());
    context.schedule(EXPIRE_CATALOG_EVERY, PunctuationType.WALL_CLOCK_TIME, now -> expire());
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    Summary summary = StoredFormats.SUMMARY.read(record.value(), Summary.class);
    status = null;
    judge.accept(summary);

    if (summary instanceof Summary.Mark mark) {
      watermarks.accept(mark);
      advance(context().currentSystemTimeMs());
    }
  }

  @Override
  public void close() {
    listener.judgeClosed();
  }

  private void advance(long nowMillis) {
    long completeUntil = watermarks.completeUntil(endOffsets.get(), nowMillis);
    long start = System.nanoTime();
    boolean advanced = true;
    while (advanced && System.nanoTime() - start < MAX_ADVANCE_NANOS) {
      advanced = judge.advance(completeUntil);
      status = advanced ? null : status;
      saveAReview(nowMillis);
    }
  }

  private void report() {
    if (status == null) {
      status = judge.status();
    }
    listener.judged(status, catalog.completeAsOf(), catalog.silentShards());
  }

  /** The judge does this, since only it knows that no backlog still needs an entry. */
  private void expire() {
    long cutoff = judge.time() - config.history().toSeconds();
    if (cutoff > 0) {
      status = null;
      judge.forgetDroppedBefore(ClusterTime.of(cutoff, 0));
      catalog
          .expired(ClusterTime.of(cutoff, 0))
          .forEach(
              key ->
                  context()
                      .forward(
                          new Record<byte[], byte[]>(
                              key.getBytes(UTF_8), null, context().currentSystemTimeMs()),
                          MonitorTopology.CATALOG_EXPIRY_SINK));
    }
  }

  private void publish(Alert alert) {

    context()
        .forward(
            PublishedAlert.of(alert, config.topics().cluster(), config.links())
                .toRecord(context().currentSystemTimeMs()),
            MonitorTopology.ALERTS_SINK);
  }

  /**
   * Many alerts can fire together, and a review is slow. So each has a transaction to itself, and
   * the rest of the topology then gets at least as much time.
   */
  private void saveAReview(long nowMillis) {
    if (nowMillis < restUntilMillis) {
      return;
    }
    long start = System.nanoTime();
    try {
      if (!judge.saveNextReview(
          brief -> Shortened.review(ReviewJson.of(Reviewer.review(brief))).toString())) {
        return;
      }
    } catch (KafkaException storeFailed) {
      throw storeFailed;
    } catch (RuntimeException e) {
      // The alert matters more than its evidence, and this would recur at every restart.
      LOG.warn("Could not save the review for an alert", e);
    }
    Duration spent = Duration.ofNanos(System.nanoTime() - start);
    restUntilMillis = nowMillis + spent.multipliedBy(2).plus(ADVANCE_EVERY).toMillis();
    context().commit();
  }
}
