/** MongoDB's counters of operations and their time, and the work that two readings of them show. */
@NullMarked
package io.shardwatch.model.mongo.polls;

import org.jspecify.annotations.NullMarked;
