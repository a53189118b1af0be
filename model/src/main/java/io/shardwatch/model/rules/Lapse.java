package io.shardwatch.model.rules;

import org.jspecify.annotations.Nullable;

/**
 * How an alert stands while its rule does not confirm it.
 *
 * @param now null where nothing is known
 * @param told the symptom as it was last published while the rule held, at {@code toldAt}
 */
public record Lapse(Verdict.Not why, @Nullable Measure now, Symptom told, long toldAt) {}
