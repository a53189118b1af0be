package io.shardwatch.app.query;

/**
 * How the webhook has fared since this process started.
 *
 * @param setAside alerts that the receiver will not take, and that are not sent again
 */
public record Deliveries(long delivered, long failed, long setAside, int waiting) {}
