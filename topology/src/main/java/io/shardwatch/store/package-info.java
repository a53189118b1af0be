/** The bytes of stored records, and how those of earlier releases are read. */
@NullMarked
package io.shardwatch.store;

import org.jspecify.annotations.NullMarked;
