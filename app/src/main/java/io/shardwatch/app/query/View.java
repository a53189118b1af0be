package io.shardwatch.app.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.streams.Links;
import io.shardwatch.streams.StoredJudge;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What can be seen of a running monitor. */
public interface View {
  /** Why there is no answer yet. */
  String STARTING = "this instance is still starting";

  String cluster();

  Scope scope();

  Links links();

  /** Of this instance. It has a status only where the judge runs. */
  Health health();

  /** Like {@link #health}, but on any other instance with its copy of the judge's status. */
  Health verdicts();

  /** The latest changes of all alerts, oldest first. Empty while they are being read. */
  Optional<List<ObjectNode>> alertHistory();

  /** Empty without a webhook. */
  Optional<Deliveries> deliveries();

  /** Hands a review or an order to the judge, wherever that runs. It is there a moment later. */
  void send(Summary summary);

  /** Reads from the judge's store. Fails while this instance has no copy of it. */
  <T> T ask(Function<StoredJudge, T> read);
}
