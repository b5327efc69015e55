package dev.tidemark.operators.state;

import dev.tidemark.operators.metrics.Tally;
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

  private final RememberingOperator<?, ?, M> operator;
  private final ValueState<Held<M>> stored;
  private final KeyCache<M> heap;
  private final Tally misses;

  /** Only the task's thread writes it; the metrics thread reads it. */
  private volatile long keys;

  private long updatesSinceCheckpoint;
  private boolean writingThrough;

  CachedState(
      RememberingOperator<?, ?, M> operator,
      ValueState<Held<M>> stored,
      long keys,
      KeyCache<M> heap) {
    this.operator = operator;
    this.stored = stored;
    this.keys = keys;
    this.heap = heap;
    misses = new Tally(operator.getRuntimeContext(), "cacheMisses");
  }

  long keys() {
    return keys;
  }

  @Nullable Held<M> find() throws Exception {
    Held<M> held = heap.get(operator.key());
    if (held == null) {
      held = stored.value();
      if (held != null) {
        operator.loadParts(held.memory);
      }
    }
    return held;
  }

  /** It must then be put. */
  Held<M> create(long expiry) {
    setKeys(keys + 1);
    return new Held<>(operator.newState.get(), expiry);
  }

  /** Takes the current key's state, which has changed. It is written only if it doesn't fit. */
  void hold(Held<M> held, long bytes, long now) throws Exception {
    held.changed = true;
    if (!heap.admit(operator.key(), held, bytes, now, this::saveUnder)) {
      misses.increment();
      save(held);
    }
  }

  /** The same, when a step's work on it is done. */
  void put(Held<M> held, long bytes, long now) throws Exception {
    hold(held, bytes, now);
    if (writingThrough && held.changed) {
      save(held);
    }
    updatesSinceCheckpoint++;
    writingThrough &= isWithinOneStepOfCheckpoint();
  }

  void forget() throws Exception {
    heap.remove(operator.key());
    stored.clear();
    operator.clearParts();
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

  private void saveUnder(String key, Held<M> held) throws Exception {
    Object current = operator.getCurrentKey();
    operator.setCurrentKey(key);
    save(held);
    if (current != null) {
      operator.setCurrentKey(current);
    }
  }

  private void save(Held<M> held) throws Exception {
    operator.saveParts(held.memory);
    stored.update(held);
    held.changed = false;
  }

  // Error Prone takes an increment of a volatile for a race, though only one thread writes.
  private void setKeys(long count) {
    keys = count;
  }
}
