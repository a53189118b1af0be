/** What is known of a key, from writes and from stored data, in one form for alerts and reviews. */
@NullMarked
package io.shardwatch.model.facts.evidence;

import org.jspecify.annotations.NullMarked;
