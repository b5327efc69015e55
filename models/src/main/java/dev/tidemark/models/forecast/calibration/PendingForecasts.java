package dev.tidemark.models.forecast.calibration;

import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * One horizon's forecasts that await their value, oldest first. They lie in one array, to save
 * cache misses: a series' state has left the processor's cache by its next step.
 */
final class PendingForecasts {
  private final int width;
  private long[] due;
  private float[] values;
  private int size;
  private transient boolean changed;

  /** For entries of so many floats each. It grows past the capacity if it must. */
  PendingForecasts(int width, int capacity) {
    this.width = width;
    due = new long[capacity];
    values = new float[capacity * width];
  }

  boolean isEmpty() {
    return size == 0;
  }

  long firstDue() {
    return due[0];
  }

  long lastDue() {
    return due[size - 1];
  }

  float[] removeFirst() {
    float[] entry = Arrays.copyOf(values, width);
    size--;
    changed = true;
    System.arraycopy(due, 1, due, 0, size);
    System.arraycopy(values, width, values, 0, size * width);
    // Cleared, so that a queue is the same as one that is read from its bytes.
    due[size] = 0;
    Arrays.fill(values, size * width, (size + 1) * width, 0);
    return entry;
  }

  void add(long step, float[] entry) {
    if (size == due.length) {
      due = Arrays.copyOf(due, size + 1);
      values = Arrays.copyOf(values, (size + 1) * width);
    }
    due[size] = step;
    System.arraycopy(entry, 0, values, size++ * width, width);
    changed = true;
  }

  /** Whether it has changed since this was last asked. */
  boolean takeChanged() {
    boolean was = changed;
    changed = false;
    return was;
  }

  void write(DataOutput out) throws IOException {
    FloatArrays.write(out, values, 0, size * width);
    for (int i = 0; i < size; i++) {
      out.writeLong(due[i]);
    }
  }

  static PendingForecasts read(DataInput in, int width, int capacity) throws IOException {
    float[] stored = FloatArrays.read(in);
    PendingForecasts waiting =
        new PendingForecasts(width, Math.max(capacity, stored.length / width));
    System.arraycopy(stored, 0, waiting.values, 0, stored.length);
    waiting.size = stored.length / width;
    for (int i = 0; i < waiting.size; i++) {
      waiting.due[i] = in.readLong();
    }
    return waiting;
  }
}
