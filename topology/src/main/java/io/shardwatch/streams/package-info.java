/** The Kafka Streams wiring around the model. */
@NullMarked
package io.shardwatch.streams;

import org.jspecify.annotations.NullMarked;
