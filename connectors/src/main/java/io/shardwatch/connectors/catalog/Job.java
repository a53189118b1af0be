package io.shardwatch.connectors.catalog;

import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/** The routing or the survey. Each waits in {@link #poll} until it may have news. */
interface Job extends AutoCloseable {
  List<SourceRecord> poll() throws InterruptedException;

  @Override
  void close();
}
