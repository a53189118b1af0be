/** Direct contact with MongoDB: the checks before watching, and recording. */
@NullMarked
package io.shardwatch.app.mongo;

import org.jspecify.annotations.NullMarked;
