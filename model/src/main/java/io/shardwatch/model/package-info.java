/** Values that every part of the model shares. The model reads no clock and does no I/O. */
@NullMarked
package io.shardwatch.model;

import org.jspecify.annotations.NullMarked;
