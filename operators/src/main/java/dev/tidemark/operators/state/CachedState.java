package dev.tidemark.operators.state;

import dev.tidemark.operators.metrics.CounterMetric;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ValueState;
import org.jspecify.annotations.Nullable;

/**
 * A write-back cache over an operator's keyed state. Decoding and encoding a model at every step
 * would cost more than running it. So as many as fit stay on the heap and are written to RocksDB
 * only for a checkpoint; any others are read and written each time. While checkpoints come as often
 * as steps, every change must be written anyway, so it is written at once and the checkpoint
 * doesn't hold the thread.
 */
final class CachedState<M> {
  /** A key may be woken by a timer too in the step that brings its record. */
  private static final int UPDATES_PER_STEP = 2;

  private final CachedStateOperator<?, ?, M> operator;
  private final ValueState<CacheEntry<M>> stored;
  private final KeyCache<M> heap;
  final List<SlowPartState<M, ?>> slowParts = new ArrayList<>(1);
  private final CounterMetric misses;

  /** Only the task's thread writes it; the metrics thread reads it. */
  private volatile long keys;

  private long updatesSinceCheckpoint;
  private boolean writingThrough;

  CachedState(
      CachedStateOperator<?, ?, M> operator,
      ValueState<CacheEntry<M>> stored,
      long keys,
      KeyCache<M> heap) {
    this.operator = operator;
    this.stored = stored;
    this.keys = keys;
    this.heap = heap;
    misses = new CounterMetric(operator.getRuntimeContext(), "cacheMisses");
  }

  long keys() {
    return keys;
  }

  @Nullable CacheEntry<M> find() throws Exception {
    CacheEntry<M> cached = heap.get(operator.key());
    if (cached == null) {
      cached = stored.value();
      if (cached != null) {
        operator.loadParts(cached.memory);
        for (SlowPartState<M, ?> part : slowParts) {
          part.load(cached.memory);
        }
      }
    }
    return cached;
  }

  /** It must then be put. */
  CacheEntry<M> create(long expiry) {
    setKeys(keys + 1);
    return new CacheEntry<>(operator.newState.get(), expiry);
  }

  /** Takes the current key's state, which has changed. It is written only if it doesn't fit. */
  void hold(CacheEntry<M> cached, long bytes, long now) throws Exception {
    cached.changed = true;
    if (!heap.admit(operator.key(), cached, bytes, now, this::saveUnder)) {
      misses.increment();
      save(cached);
    }
  }

  /** The same, when a step's work on it is done. */
  void put(CacheEntry<M> cached, long bytes, long now) throws Exception {
    hold(cached, bytes, now);
    if (writingThrough && cached.changed) {
      save(cached);
    }
    updatesSinceCheckpoint++;
    writingThrough &= isWithinOneStepOfCheckpoint();
  }

  void forget() throws Exception {
    heap.remove(operator.key());
    stored.clear();
    operator.clearParts();
    slowParts.forEach(part -> part.stored().clear());
    setKeys(keys - 1);
  }

  void resize(long bytes) throws Exception {
    heap.resize(bytes, this::saveUnder);
  }

  void checkpoint() throws Exception {
    heap.writeChanged(this::saveUnder);
    writingThrough = isWithinOneStepOfCheckpoint();
    updatesSinceCheckpoint = 0;
  }

  private boolean isWithinOneStepOfCheckpoint() {
    return updatesSinceCheckpoint <= UPDATES_PER_STEP * keys;
  }

  private void saveUnder(String key, CacheEntry<M> cached) throws Exception {
    Object current = operator.getCurrentKey();
    operator.setCurrentKey(key);
    save(cached);
    if (current != null) {
      operator.setCurrentKey(current);
    }
  }

  private void save(CacheEntry<M> cached) throws Exception {
    operator.saveParts(cached.memory);
    slowParts.forEach(part -> part.save(cached.memory));
    stored.update(cached);
    cached.changed = false;
  }

  // Error Prone takes an increment of a volatile for a race, though only one thread writes.
  private void setKeys(long count) {
    keys = count;
  }
}
