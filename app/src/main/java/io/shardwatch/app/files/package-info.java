/** Recordings on disk. */
@NullMarked
package io.shardwatch.app.files;

import org.jspecify.annotations.NullMarked;
