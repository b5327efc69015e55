package dev.tidemark.operators.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * The values that checkpoints wrote to RocksDB for open steps, kept on the heap so that they
 * needn't be read back. A step is covered only while RocksDB has no other values of it.
 */
final class FlushedCopies<T> {
  private final NavigableMap<Long, Map<String, List<T>>> steps = new TreeMap<>();
  private final ToLongFunction<List<T>> sizeOf;
  private long size;

  FlushedCopies(ToLongFunction<List<T>> sizeOf) {
    this.sizeOf = sizeOf;
  }

  long size() {
    return size;
  }

  boolean covers(long stepEnd) {
    return steps.containsKey(stepEnd);
  }

  /** Keeps the list itself, and may add to it. */
  void add(String key, long stepEnd, List<T> values) {
    size += sizeOf.applyAsLong(values);
    List<T> earlier =
        steps.computeIfAbsent(stepEnd, unused -> new HashMap<>()).putIfAbsent(key, values);
    if (earlier != null) {
      earlier.addAll(values);
    }
  }

  /** Removes a key's values of a step that is covered. Steps must be taken in order of time. */
  List<T> take(String key, long stepEnd) {
    steps.headMap(stepEnd).clear();
    List<T> values = requireNonNullElse(requireNonNull(steps.get(stepEnd)).remove(key), List.of());
    size -= sizeOf.applyAsLong(values);
    return values;
  }

  void clear() {
    steps.clear();
    size = 0;
  }
}
