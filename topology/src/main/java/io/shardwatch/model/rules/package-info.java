/** The alert rules: pure functions from a window of data to a verdict. */
@NullMarked
package io.shardwatch.model.rules;

import org.jspecify.annotations.NullMarked;
