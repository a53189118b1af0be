package io.shardwatch.model.rules;

import org.jspecify.annotations.Nullable;

/**
 * How an alert stands while its rule does not confirm it.
 *
 * @param now null where nothing is known
 * @param told the symptom at {@code toldAt}, when the rule held
 * @param peak whether that is the highest load that the alert has seen
 */
public record Lapse(
    Verdict.Not why, @Nullable Measure now, Symptom told, long toldAt, boolean peak) {}
