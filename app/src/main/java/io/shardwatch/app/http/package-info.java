/** The HTTP server: metrics, health and the API. */
@NullMarked
package io.shardwatch.app.http;

import org.jspecify.annotations.NullMarked;
