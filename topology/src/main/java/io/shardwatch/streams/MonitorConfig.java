package io.shardwatch.streams;

import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * What the topology reads and how it judges.
 *
 * @param history how far behind the judge the catalog keeps superseded owners
 */
public record MonitorConfig(
    Topics topics, Feeds feeds, Scope scope, RuleSettings rules, Links links, Duration history) {
  public Pattern inputs() {
    return feeds.topics();
  }
}
