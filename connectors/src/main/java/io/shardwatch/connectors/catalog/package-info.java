/** The source connector that follows a cluster's routing table. */
@NullMarked
package io.shardwatch.connectors.catalog;

import org.jspecify.annotations.NullMarked;
