package dev.tidemark.models.numeric;

import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;

/**
 * An array of exponentially weighted moving averages (EWMA). Each is a plain mean until it has seen
 * enough values, so none is drawn towards a starting value, and NaN until it has seen one.
 */
public final class EwmaArray {
  /** Each mean, and beside it its count. */
  private final float[] pairs;

  public EwmaArray(int size) {
    pairs = new float[2 * size];
    for (int i = 0; i < size; i++) {
      pairs[2 * i] = Float.NaN;
    }
  }

  /** The weight of the newest value that gives this half-life, counted in values. */
  public static float rate(double halfLife) {
    return (float) (1 - Math.pow(0.5, 1 / halfLife));
  }

  /** Adds a value to one mean, unless it is NaN. */
  public void add(int index, float value, float rate) {
    if (!Float.isNaN(value)) {
      float count = ++pairs[2 * index + 1];
      float mean = get(index);
      pairs[2 * index] =
          count == 1 ? value : mean + (rate * count > 1 ? rate : 1 / count) * (value - mean);
    }
  }

  /** These means, followed by empty ones up to a size. */
  public EwmaArray extendedTo(int size) {
    EwmaArray extended = new EwmaArray(size);
    System.arraycopy(pairs, 0, extended.pairs, 0, pairs.length);
    return extended;
  }

  public void clear(int index) {
    pairs[2 * index] = Float.NaN;
    pairs[2 * index + 1] = 0;
  }

  public float get(int index) {
    return pairs[2 * index];
  }

  public float getOr(int index, float otherwise) {
    return count(index) == 0 ? otherwise : get(index);
  }

  public float count(int index) {
    return pairs[2 * index + 1];
  }

  /** Writes only the means that have a value, which keeps young series small. */
  public void write(DataOutput out) throws IOException {
    int means = pairs.length / 2;
    byte[] known = new byte[(means + 7) / 8];
    float[] packed = new float[pairs.length];
    int size = 0;
    for (int i = 0; i < means; i++) {
      if (count(i) > 0) {
        known[i / 8] |= (byte) (1 << (i % 8));
        packed[size++] = get(i);
        packed[size++] = count(i);
      }
    }
    out.writeShort(means);
    out.write(known);
    FloatArrays.write(out, packed, 0, size);
  }

  public static EwmaArray read(DataInput in) throws IOException {
    int means = in.readShort();
    EwmaArray result = new EwmaArray(means);
    byte[] bits = new byte[(means + 7) / 8];
    in.readFully(bits);
    BitSet known = BitSet.valueOf(bits);
    float[] packed = FloatArrays.read(in);
    int at = 0;
    for (int i = known.nextSetBit(0); i >= 0; i = known.nextSetBit(i + 1)) {
      result.pairs[2 * i] = packed[at++];
      result.pairs[2 * i + 1] = packed[at++];
    }
    return result;
  }
}
