package io.shardwatch.model.state;

/** Opens named shelves. A name and its type are part of the stored format. */
public interface Shelves {

  <V> Shelf<V> open(String name, Class<V> type);

  /** For small values that are read often: also keeps a copy on the heap. */
  default <V> Shelf<V> openMirrored(String name, Class<V> type) {
    return new MirroredShelf<>(open(name, type));
  }

  /** For a second reader of shelves that their owner changes, which no copy would follow. */
  default Shelves unmirrored() {
    Shelves all = this;
    return new Shelves() {
      @Override
      public <V> Shelf<V> open(String name, Class<V> type) {
        return all.open(name, type);
      }

      @Override
      public <V> Shelf<V> openMirrored(String name, Class<V> type) {
        return all.open(name, type);
      }
    };
  }

  /** State that lasts as long as the returned object. */
  static Shelves onHeap() {
    return new HeapShelves();
  }
}
