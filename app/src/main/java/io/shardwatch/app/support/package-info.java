/** Process-wide plumbing: failures, signals, logs and the data directory. */
@NullMarked
package io.shardwatch.app.support;

import org.jspecify.annotations.NullMarked;
