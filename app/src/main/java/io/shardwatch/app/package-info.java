/** The entry point, and what every command shares. */
@NullMarked
package io.shardwatch.app;

import org.jspecify.annotations.NullMarked;
