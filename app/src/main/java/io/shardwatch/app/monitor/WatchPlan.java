package io.shardwatch.app.monitor;

import io.shardwatch.app.kafka.OneTopic;
import io.shardwatch.app.kafka.StopAtStreamEnd;
import io.shardwatch.app.mongo.Members;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.connectors.ConnectorConfig;
import io.shardwatch.connectors.Feed;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import java.util.List;

/**
 * The connectors that {@code watch} runs.
 *
 * @param databases those that need a change stream each; empty where one covers the cluster
 */
public record WatchPlan(
    MongoUri uri, Scope scope, Topics topics, List<String> databases, List<NamespaceGlob> splits) {
  /** The feeds' topics, which are also their connectors' names. */
  public List<String> inputs() {
    return feeds().stream().map(Feed::topic).toList();
  }

  List<Feed> feeds() {
    return Feed.plan(topics, databases, splits);
  }

  ConnectorConfig catalogConnector() {
    return ConnectorConfig.catalog(uri.withSecrets(), topics.catalog(), scope);
  }

  ConnectorConfig connectorOf(Feed feed, Members members) {
    ConnectorConfig changes =
        OneTopic.addTo(ConnectorConfig.changes(uri.withSecrets(members), feed, scope));
    return feed.database() == null ? changes : StopAtStreamEnd.addTo(changes);
  }
}
