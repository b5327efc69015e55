package dev.tidemark.operators.state;

import dev.tidemark.models.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.KeyedStateBackend;

/**
 * Holds each key's values until their step closes. They wait on the heap, and go to RocksDB only
 * when there are too many or a checkpoint is taken.
 */
public final class StepBuffer<T> {
  private record Slot(String key, long stepEnd) {}

  private final KeyedStateBackend<String> backend;
  private final ListStateDescriptor<T> descriptor;
  private final long heapCapacity;
  private final ToLongFunction<T> size;
  private final Map<Slot, List<T>> heap = new HashMap<>();

  /** The steps that may have values in RocksDB, where even a lookup that finds nothing is dear. */
  private final NavigableSet<Long> spilled = new TreeSet<>();

  private long onHeap;

  StepBuffer(
      KeyedStateBackend<String> backend,
      Format<T> format,
      long heapCapacity,
      ToLongFunction<T> size)
      throws Exception {
    this.size = size;
    this.backend = backend;
    this.descriptor = new ListStateDescriptor<>("open-" + format.name(), format.serializer());
    this.heapCapacity = heapCapacity;
    backend.getOrCreateKeyedState(LongSerializer.INSTANCE, descriptor);
    try (Stream<Tuple2<String, Long>> restored =
        backend.getKeysAndNamespaces(descriptor.getName())) {
      restored.forEach(slot -> spilled.add(slot.f1));
    }
  }

  /** Adds a value under the current key. */
  public void add(long stepEnd, T value) throws Exception {
    add(stepEnd, value, heapCapacity);
  }

  /** The same, with another bound on the heap that all values take. */
  void add(long stepEnd, T value, long capacity) throws Exception {
    if (onHeap < capacity) {
      heap.computeIfAbsent(new Slot(backend.getCurrentKey(), stepEnd), unused -> new ArrayList<>(1))
          .add(value);
      onHeap += size.applyAsLong(value);
    } else {
      spilled.add(stepEnd);
      stored(stepEnd).add(value);
    }
  }

  /**
   * Changes the current key's latest value for a step. Returns false if that isn't on the heap, or
   * there is no room for it to grow.
   */
  @Internal
  public boolean extend(long stepEnd, Consumer<T> change) {
    List<T> values =
        onHeap < heapCapacity ? heap.get(new Slot(backend.getCurrentKey(), stepEnd)) : null;
    if (values == null) {
      return false;
    }
    T latest = values.get(values.size() - 1);
    onHeap -= size.applyAsLong(latest);
    change.accept(latest);
    onHeap += size.applyAsLong(latest);
    return true;
  }

  /** Removes the current key's values for a step, and returns them in no particular order. */
  public List<T> take(long stepEnd) throws Exception {
    List<T> values =
        Objects.requireNonNullElseGet(
            heap.remove(new Slot(backend.getCurrentKey(), stepEnd)), ArrayList::new);
    for (T value : values) {
      onHeap -= size.applyAsLong(value);
    }
    // Steps close in order of time.
    spilled.headSet(stepEnd).clear();
    if (spilled.contains(stepEnd)) {
      ListState<T> stored = stored(stepEnd);
      Iterable<T> more = stored.get();
      if (more != null) {
        more.forEach(values::add);
        stored.clear();
      }
    }
    return values;
  }

  void convertStored(UnaryOperator<T> converter) throws Exception {
    List<Tuple2<String, Long>> slots;
    try (Stream<Tuple2<String, Long>> stored = backend.getKeysAndNamespaces(descriptor.getName())) {
      slots = stored.toList();
    }
    for (Tuple2<String, Long> slot : slots) {
      backend.setCurrentKey(slot.f0);
      List<T> converted = new ArrayList<>();
      stored(slot.f1).get().forEach(value -> converted.add(converter.apply(value)));
      stored(slot.f1).update(converted);
    }
  }

  /** Moves everything to RocksDB, for a checkpoint. */
  void flush() throws Exception {
    for (Map.Entry<Slot, List<T>> entry : heap.entrySet()) {
      backend.setCurrentKey(entry.getKey().key);
      spilled.add(entry.getKey().stepEnd);
      stored(entry.getKey().stepEnd).addAll(entry.getValue());
    }
    heap.clear();
    onHeap = 0;
  }

  private ListState<T> stored(long stepEnd) throws Exception {
    return backend.getPartitionedState(stepEnd, LongSerializer.INSTANCE, descriptor);
  }
}
