package io.shardwatch.model.facts.trend;

import java.util.List;

/**
 * Values of one field that take the writes in turn.
 *
 * @param indexes their rows on the timeline, in order
 * @param share of all rows, what one of them takes while it has its turn
 * @param direction of the raw values
 */
record Succession(List<Integer> indexes, double share, Direction direction) {}
