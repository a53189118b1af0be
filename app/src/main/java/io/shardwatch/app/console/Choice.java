package io.shardwatch.app.console;

import org.jspecify.annotations.Nullable;

/**
 * One of a row of links, of which one is chosen.
 *
 * @param tone of the worst alert behind it; null without one
 */
public record Choice(String text, String href, boolean chosen, Badge.@Nullable Tone tone) {}
