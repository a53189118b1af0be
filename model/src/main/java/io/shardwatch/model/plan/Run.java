package io.shardwatch.model.plan;

/** The pieces of a {@link KeySpace} from one index up to, but without, another. */
record Run(int from, int to, double load, double bytes) {}
