package dev.tidemark.models.storage;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An indexed store, for state that is too large to write in one piece: an entry for each number.
 */
public interface IndexedStore<T> {
  @Nullable T get(long number);

  void put(long number, T value);

  void remove(long number);

  /** A store on the heap. */
  static <T> IndexedStore<T> inMemory() {
    Map<Long, T> entries = new HashMap<>();
    return new IndexedStore<>() {
      @Override
      public @Nullable T get(long number) {
        return entries.get(number);
      }

      @Override
      public void put(long number, T value) {
        entries.put(number, value);
      }

      @Override
      public void remove(long number) {
        entries.remove(number);
      }
    };
  }
}
