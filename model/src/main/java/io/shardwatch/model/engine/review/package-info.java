/** Sets the candidate keys side by side, with the planner's verdict. */
@NullMarked
package io.shardwatch.model.engine.review;

import org.jspecify.annotations.NullMarked;
