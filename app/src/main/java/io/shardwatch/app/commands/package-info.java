/** One class for each command. */
@NullMarked
package io.shardwatch.app.commands;

import org.jspecify.annotations.NullMarked;
