/** Queries as MongoDB reports them, in its log, its profiler and its samples. */
@NullMarked
package io.shardwatch.model.mongo.query;

import org.jspecify.annotations.NullMarked;
