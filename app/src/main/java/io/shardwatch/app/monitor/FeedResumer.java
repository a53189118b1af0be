package io.shardwatch.app.monitor;

import io.shardwatch.app.kafka.FeedTopic;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.OffsetFile;
import io.shardwatch.app.mongo.Members;
import io.shardwatch.app.mongo.ResumePoints;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.connectors.Feed;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Sees to it that each feed goes on from where its topic ends, and reports what it had to skip.
 * Connect's own offsets are only a fallback: after a power loss they can be ahead of the topic.
 */
public record FeedResumer(
    WatchPlan plan, OffsetFile offsets, KafkaAccess kafka, Terminal terminal) {
  /** Before any connector or the topology starts. Returns the members that can serve each feed. */
  Map<Feed, Members> prepare(DataDirectory data) throws InterruptedException {
    String lastInputs = plan.topics().cluster() + ".feeds";
    List<String> before = data.recall(lastInputs).orElseGet(() -> FeedsUpgrade.unlistedFeeds(plan));
    Map<Feed, Members> members = new LinkedHashMap<>();
    try (var mongo = new ResumePoints(plan.uri(), plan.scope())) {
      ClusterTime now = mongo.now(plan.feeds().get(0)).time();
      List<Position> positions = before.stream().map(topic -> positionOf(topic, now)).toList();
      if (positions.stream().anyMatch(Position::disagrees)) {
        // The local stores may be ahead of their changelogs too, and would count writes twice.
        data.discard(DataDirectory.STREAMS);
      }
      Optional<ClusterTime> stopped =
          positions.stream()
              .flatMap(known -> known.reached().stream())
              .min(Comparator.naturalOrder());
      boolean regrouped = !Set.copyOf(before).equals(Set.copyOf(plan.inputs()));
      for (Feed feed : plan.feeds()) {
        if (!regrouped) {
          members.put(
              feed, resume(feed, positions.get(before.indexOf(feed.topic())).reached(), mongo));
        } else if (stopped.isPresent()) {
          // Replays are only known within a topic, so going back could count writes twice.
          members.put(feed, skip(feed, stopped.get(), "the feed is now split differently", mongo));
        } else {
          members.put(feed, resume(feed, positionOf(feed.topic(), now).reached(), mongo));
        }
      }
    }
    data.remember(lastInputs, plan.inputs());
    return members;
  }

  /** Only while the feed's connector is not running. Returns the members that can serve it. */
  Members resume(Feed feed) throws InterruptedException {
    try (var mongo = new ResumePoints(plan.uri(), plan.scope())) {
      return resume(feed, positionOf(feed.topic(), mongo.now(feed).time()).reached(), mongo);
    }
  }

  /** How far a feed had come, by its topic and by Connect's offsets. */
  private record Position(Optional<ClusterTime> inTopic, Optional<ClusterTime> inOffsets) {
    Optional<ClusterTime> reached() {
      return inTopic.or(() -> inOffsets);
    }

    /** An offset is stored after its record, so only a loss of data leaves it ahead, or missing. */
    boolean disagrees() {
      return inTopic.isPresent()
          ? inOffsets.map(offset -> offset.isAfter(inTopic.get())).orElse(true)
          : inOffsets.isPresent();
    }
  }

  private Position positionOf(String topic, ClusterTime now) {
    return new Position(
        new FeedTopic(kafka, topic).completeUntil(now),
        offsets.tokenOf(topic).map(ResumePoints::timeOf));
  }

  private Members resume(Feed feed, Optional<ClusterTime> reached, ResumePoints mongo)
      throws InterruptedException {
    if (reached.isEmpty()) {
      // Marked at once, or a kill in the first seconds would start the feed anew.
      ResumePoints.Start now = mongo.now(feed);
      new FeedTopic(kafka, feed.topic()).markStart(now.time());
      return moveTo(feed, now);
    }
    Optional<ResumePoints.Start> start = mongo.from(feed, reached.get());
    return start.isPresent()
        ? moveTo(feed, start.get())
        : skip(feed, reached.get(), "the oplog has rolled over, or a shard was removed", mongo);
  }

  private Members moveTo(Feed feed, ResumePoints.Start start) throws InterruptedException {
    offsets.moveTo(feed.topic(), start.token());
    return start.members();
  }

  private Members skip(Feed feed, ClusterTime from, String reason, ResumePoints mongo)
      throws InterruptedException {
    ResumePoints.Start now = mongo.now(feed);
    var gap = new FeedRecord.Gap(from, now.time());
    new FeedTopic(kafka, feed.topic()).mark(gap);
    terminal.note(
        "Gap in %s from %s to %s: %s. Going on from now."
            .formatted(
                feed.topic(),
                Instant.ofEpochSecond(from.seconds()),
                Instant.ofEpochSecond(gap.until().seconds()),
                reason));
    return moveTo(feed, now);
  }
}
