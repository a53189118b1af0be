package io.shardwatch.app.files;

import io.shardwatch.model.Limits;

/** What an input file is meant to hold. */
enum Content {
  EVENTS(
      "event",
      Limits.LENGTH,
      "give change events as Extended JSON, one on each line, as 'shardwatch record' saves them"),
  DOCUMENTS(
      "document",
      Limits.LENGTH,
      "give the JSON of 'mongoexport --jsonFormat=canonical', or a .bson file of mongodump"),
  QUERIES(
      "query",
      Limits.LENGTH,
      "give the JSON log of MongoDB 4.4 or later, mongoexport's JSON of system.profile, or lines"
          + " like {\"filter\": {\"customerId\": 42}, \"count\": 100}"),
  /** The length is enough for two million chunks. */
  ROUTING(
      "snapshot",
      1 << 30,
      "give the routing.jsonl of 'shardwatch record', or the folder dump/config that 'mongodump"
          + " --db=config' writes"),
  METADATA("document", Limits.LENGTH, "give the file as mongodump wrote it, or move it away"),
  STORED("record", Limits.LENGTH, "give the stored.jsonl of 'shardwatch record', or move it away"),
  LOAD("poll", Limits.LENGTH, "give the load.jsonl of 'shardwatch record', or move it away");

  final String noun;

  /** Of one document, in characters. */
  final int maxLength;

  /** How to get a usable file. */
  final String advice;

  Content(String noun, int maxLength, String advice) {
    this.noun = noun;
    this.maxLength = maxLength;
    this.advice = advice;
  }
}
