package io.shardwatch.streams;

import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.jspecify.annotations.Nullable;

/** A store that keeps nothing on disk. */
abstract class HeapStore implements StateStore {
  private final String name;
  private volatile boolean open;

  HeapStore(String name) {
    this.name = name;
  }

  abstract void restore(byte @Nullable [] key, byte @Nullable [] value);

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    open = true;
    context.register(root, this::restore);
  }

  @Override
  public void close() {
    open = false;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }
}
