/** All that is known of a cluster at the end of a slice. */
@NullMarked
package io.shardwatch.model.facts;

import org.jspecify.annotations.NullMarked;
