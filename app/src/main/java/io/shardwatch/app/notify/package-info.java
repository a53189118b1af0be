/** Delivers alerts to a webhook, apart from the topology. */
@NullMarked
package io.shardwatch.app.notify;

import org.jspecify.annotations.NullMarked;
