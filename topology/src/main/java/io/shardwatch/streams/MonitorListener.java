package io.shardwatch.streams;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.engine.Status;
import java.util.List;

/** How the topology reports to the process that runs it. Called on stream threads. */
public interface MonitorListener {

  /** About once a second, on the instance that runs the judge. */
  void judged(Status status, ClusterTime catalogCompleteAsOf, List<String> silentShards);

  /** The judge has left this instance, so its last status no longer holds. */
  void judgeClosed();

  void rejected(String partition, long offset, String reason);
}
