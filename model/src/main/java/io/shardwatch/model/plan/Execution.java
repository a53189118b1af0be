package io.shardwatch.model.plan;

import org.jspecify.annotations.Nullable;

/**
 * How far a started plan has got, as MongoDB shows it.
 *
 * @param bytesDone null after a reshard, of which MongoDB keeps no size
 * @param failures of its migrations and reshards
 * @param lastError empty without one, or where the server logged no reason
 */
public record Execution(
    int stepsDone, int steps, @Nullable Long bytesDone, int failures, String lastError) {}
