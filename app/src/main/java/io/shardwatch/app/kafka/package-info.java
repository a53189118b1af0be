/** Kafka around the topology: an embedded broker and Connect worker, topics, and small readers. */
@NullMarked
package io.shardwatch.app.kafka;

import org.jspecify.annotations.NullMarked;
