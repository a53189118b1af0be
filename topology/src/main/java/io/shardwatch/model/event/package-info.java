/** Change events, and the forms in which the official connector writes them. */
@NullMarked
package io.shardwatch.model.event;

import org.jspecify.annotations.NullMarked;
