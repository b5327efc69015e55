package dev.tidemark.operators.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Holds each key's values until their step closes. They wait on the heap, and go to RocksDB only
 * when there are too many or a checkpoint is taken.
 */
public final class StepBuffer<T> {
  /**
   * A page's number lies above its step's end in the namespace. Times have no more bits until the
   * year 2527.
   */
  private static final int TIME_BITS = 44;

  private record Slot(String key, long stepEnd) {}

  private final KeyedStateBackend<String> backend;
  private final ListStateDescriptor<T> descriptor;
  private final long heapCapacity;
  private final long pageSize;
  private final ToLongFunction<T> size;
  private final Map<Slot, List<T>> heap = new HashMap<>();

  /**
   * The steps that may have values in RocksDB, where even a lookup that finds nothing is dear, and
   * the size of those.
   */
  private final NavigableMap<Long, Long> spilled = new TreeMap<>();

  private final FlushedCopies<T> copies = new FlushedCopies<>(this::sizeOf);
  private long onHeap;

  /** In RocksDB a step is divided into pages of about so much, which can be read one at a time. */
  StepBuffer(
      KeyedStateBackend<String> backend,
      Format<T> format,
      long heapCapacity,
      long pageSize,
      ToLongFunction<T> size)
      throws Exception {
    this.size = size;
    this.pageSize = pageSize;
    this.backend = backend;
    this.descriptor = new ListStateDescriptor<>("open-" + format.name(), format.serializer());
    this.heapCapacity = heapCapacity;
    backend.getOrCreateKeyedState(LongSerializer.INSTANCE, descriptor);
    try (Stream<Tuple2<String, Long>> restored =
        backend.getKeysAndNamespaces(descriptor.getName())) {
      restored.forEach(
          slot ->
              spilled.merge(
                  slot.f1 % (1L << TIME_BITS), slot.f1 / (1L << TIME_BITS) * pageSize, Math::max));
    }
  }

  /** Adds a value under the current key. */
  public void add(long stepEnd, T value) throws Exception {
    if (makeRoom()) {
      heap.computeIfAbsent(new Slot(backend.getCurrentKey(), stepEnd), unused -> new ArrayList<>(1))
          .add(value);
      onHeap += size.applyAsLong(value);
    } else {
      spill(stepEnd, List.of(value));
    }
  }

  /** Returns whether the heap has room for more. Copies give way first. */
  private boolean makeRoom() {
    if (onHeap + copies.size() >= heapCapacity) {
      copies.clear();
    }
    return onHeap < heapCapacity;
  }

  private long sizeOf(List<T> values) {
    long total = 0;
    for (T value : values) {
      total += size.applyAsLong(value);
    }
    return total;
  }

  private void spill(long stepEnd, List<T> values) throws Exception {
    long total = spilled.getOrDefault(stepEnd, 0L);
    for (int from = 0, to = 0; from < values.size(); from = to) {
      long number = total / pageSize;
      for (; to < values.size() && total / pageSize == number; to++) {
        total += size.applyAsLong(values.get(to));
      }
      page(stepEnd, number).addAll(values.subList(from, to));
    }
    spilled.put(stepEnd, total);
  }

  /**
   * Changes the current key's latest value for a step. Returns false if that isn't on the heap, or
   * there is no room for it to grow.
   */
  public boolean extend(long stepEnd, Consumer<T> change) {
    List<T> values = makeRoom() ? heap.get(new Slot(backend.getCurrentKey(), stepEnd)) : null;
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
    List<T> values = takeFromHeap(stepEnd, 0);
    takePages(stepEnd, values::addAll);
    return values;
  }

  /** Removes those that are on the heap, if they are at least so many. */
  public List<T> takeFromHeap(long stepEnd, int fewest) {
    Slot slot = new Slot(backend.getCurrentKey(), stepEnd);
    List<T> values = heap.get(slot);
    if (values == null || values.size() < fewest) {
      return new ArrayList<>();
    }
    heap.remove(slot);
    onHeap -= sizeOf(values);
    return values;
  }

  /**
   * Removes those that are in RocksDB, a page at a time unless the heap has copies. Steps must be
   * taken in order of time.
   */
  public void takePages(long stepEnd, ThrowingConsumer<List<T>, Exception> out) throws Exception {
    spilled.headMap(stepEnd).clear();
    Long total = spilled.get(stepEnd);
    if (total == null) {
      return;
    }
    if (copies.covers(stepEnd)) {
      takeCopies(stepEnd, total, out);
      return;
    }
    for (long number = 0; number <= total / pageSize; number++) {
      ListState<T> page = page(stepEnd, number);
      Iterable<T> stored = page.get();
      if (stored != null) {
        List<T> values = new ArrayList<>();
        stored.forEach(values::add);
        page.clear();
        out.accept(values);
      }
    }
  }

  private void takeCopies(long stepEnd, long total, ThrowingConsumer<List<T>, Exception> out)
      throws Exception {
    List<T> values = copies.take(backend.getCurrentKey(), stepEnd);
    if (!values.isEmpty()) {
      for (long number = 0; number <= total / pageSize; number++) {
        page(stepEnd, number).clear();
      }
      out.accept(values);
    }
  }

  /**
   * Rewrites the values that were restored with open steps. It must come before the first record.
   */
  public void convertStored(UnaryOperator<T> converter) throws Exception {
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

  /**
   * Writes everything to RocksDB for a checkpoint, and keeps copies of the steps that are whole.
   */
  void flush() throws Exception {
    for (Map.Entry<Slot, List<T>> entry : heap.entrySet()) {
      Slot slot = entry.getKey();
      if (copies.covers(slot.stepEnd) || !spilled.containsKey(slot.stepEnd)) {
        copies.add(slot.key, slot.stepEnd, entry.getValue());
      }
      backend.setCurrentKey(slot.key);
      spill(slot.stepEnd, entry.getValue());
    }
    heap.clear();
    onHeap = 0;
  }

  private ListState<T> page(long stepEnd, long number) throws Exception {
    return stored(stepEnd + (number << TIME_BITS));
  }

  private ListState<T> stored(long namespace) throws Exception {
    return backend.getPartitionedState(namespace, LongSerializer.INSTANCE, descriptor);
  }
}
