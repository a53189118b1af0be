/** Turns the model's values into sentences, mongosh scripts and the public JSON. */
@NullMarked
package io.shardwatch.explain;

import org.jspecify.annotations.NullMarked;
