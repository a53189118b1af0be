/** Change events, and the forms in which the official connector writes them. */
@NullMarked
package io.shardwatch.model.mongo.event;

import org.jspecify.annotations.NullMarked;
