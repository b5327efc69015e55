package dev.tidemark.models.anomaly;

import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The lowest and highest values of several signals, each in a slot of its own; NaN while it has
 * none.
 */
final class MinMaxTable {
  private final float[] bounds;

  MinMaxTable(int slots) {
    this(FloatArrays.unknown(2 * slots));
  }

  private MinMaxTable(float[] bounds) {
    this.bounds = bounds;
  }

  float low(int slot) {
    return bounds[2 * slot];
  }

  float high(int slot) {
    return bounds[2 * slot + 1];
  }

  /** Widens a slot. A bound of NaN changes nothing. */
  void add(int slot, float low, float high) {
    if (low < low(slot) || Float.isNaN(low(slot))) {
      bounds[2 * slot] = low;
    }
    if (high > high(slot) || Float.isNaN(high(slot))) {
      bounds[2 * slot + 1] = high;
    }
  }

  void addAll(MinMaxTable other) {
    for (int slot = 0; slot < slots(); slot++) {
      add(slot, other.low(slot), other.high(slot));
    }
  }

  int slots() {
    return bounds.length / 2;
  }

  /** Writes only the slots that have a value. */
  void write(DataOutput out) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(2 + slots() * (1 + 2 * Float.BYTES)).put((byte) slots());
    for (int slot = 0; slot < slots(); slot++) {
      if (!Float.isNaN(low(slot)) || !Float.isNaN(high(slot))) {
        bytes.put((byte) slot).putFloat(low(slot)).putFloat(high(slot));
      }
    }
    bytes.put((byte) -1);
    out.write(bytes.array(), 0, bytes.position());
  }

  static MinMaxTable read(DataInput in) throws IOException {
    MinMaxTable extremes = new MinMaxTable(in.readByte());
    for (int slot = in.readByte(); slot >= 0; slot = in.readByte()) {
      extremes.add(slot, in.readFloat(), in.readFloat());
    }
    return extremes;
  }
}
