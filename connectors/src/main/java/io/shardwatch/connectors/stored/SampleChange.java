package io.shardwatch.connectors.stored;

import org.jspecify.annotations.Nullable;

/**
 * One record of the samples topic.
 *
 * @param value null to withdraw the collection's sample
 */
@SuppressWarnings("ArrayRecordComponent") // Only passed on, never compared.
public record SampleChange(String namespace, byte @Nullable [] value) {}
