/** What the judge keeps of the latest writes and polls. */
@NullMarked
package io.shardwatch.model.facts.window;

import org.jspecify.annotations.NullMarked;
