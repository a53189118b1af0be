package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.Json;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.Shortened;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.store.PublishedAlertUpgrade;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A record of the alerts topic. Its value is the alert's JSON, and a header holds the same without
 * key values, for the webhook and for logs.
 */
public record PublishedAlert(ObjectNode whole, ObjectNode discreet) {
  private static final Logger LOG = LoggerFactory.getLogger(PublishedAlert.class);
  private static final String HEADER = "shardwatch.withoutKeyValues";

  public static PublishedAlert of(Alert alert, String cluster, Links links) {
    return new PublishedAlert(
        Shortened.alert(links.addTo(AlertJson.of(alert, cluster, KeyValues.shown()))),
        Shortened.alert(links.addTo(AlertJson.of(alert, cluster, KeyValues.hidden()))));
  }

  /** Empty for a record that is no alert, which someone else must have put on the topic. */
  public static Optional<PublishedAlert> read(ConsumerRecord<byte[], byte[]> record) {
    Header header = record.headers().lastHeader(HEADER);
    Optional<PublishedAlert> alert =
        parse(record.value())
            .flatMap(
                whole ->
                    (header == null
                            ? Optional.of(
                                PublishedAlertUpgrade.withoutKeyValues(whole, KeyValues.HIDDEN))
                            : parse(header.value()))
                        .map(discreet -> new PublishedAlert(whole, discreet)));
    if (alert.isEmpty()) {
      LOG.warn("Skipped offset {} of {}, which is not an alert", record.offset(), record.topic());
    }
    return alert;
  }

  private static Optional<ObjectNode> parse(byte @Nullable [] bytes) {
    try {
      return Optional.ofNullable(bytes)
          .map(json -> Json.parse(new String(json, UTF_8)))
          .filter(PublishedAlert::hasAnIdAndTimes);
    } catch (UncheckedIOException | DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static boolean hasAnIdAndTimes(ObjectNode alert) {
    return alert.path("id").asText().split("/", 3).length == 3
        && !Instant.parse(alert.path("since").asText())
            .isAfter(Instant.parse(alert.path("at").asText()));
  }

  public ObjectNode json(boolean withKeyValues) {
    return withKeyValues ? whole : discreet;
  }

  Record<byte[], byte[]> toRecord(long timestamp) {
    return new Record<>(
        whole.path("id").asText().getBytes(UTF_8),
        whole.toString().getBytes(UTF_8),
        timestamp,
        new RecordHeaders().add(HEADER, discreet.toString().getBytes(UTF_8)));
  }
}
