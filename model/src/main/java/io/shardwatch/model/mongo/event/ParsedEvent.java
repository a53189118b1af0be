package io.shardwatch.model.mongo.event;

/**
 * A record with its change event as BSON, which decodes far faster than the JSON it came from.
 *
 * @param bson empty where there is no event, as for a heartbeat or a malformed record
 */
@SuppressWarnings("ArrayRecordComponent")
public record ParsedEvent(FeedRecord record, byte[] bson) {
  private static final byte[] NO_EVENT = {};

  public ParsedEvent(FeedRecord record) {
    this(record, NO_EVENT);
  }
}
