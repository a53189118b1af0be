/** Pure functions from evidence and limits to a verdict. */
@NullMarked
package io.shardwatch.model.rules;

import org.jspecify.annotations.NullMarked;
