/** Alerts, and the debouncing that turns verdicts into them. */
@NullMarked
package io.shardwatch.model.alert;

import org.jspecify.annotations.NullMarked;
