package dev.tidemark.models.numeric;

import dev.tidemark.models.Internal;

/**
 * Sorts known values. A series sorts a week of them several times a day, and with a comparison sort
 * that would cost as much as its network.
 */
public final class FloatSort {
  private static final int SHORT = 40;

  private FloatSort() {}

  /** Sorts the first {@code count} values, none of them NaN. */
  public static void sort(float[] values, int count) {
    if (count <= SHORT) {
      insertionSort(values, count);
    } else {
      radixSort(values, count);
    }
  }

  private static void insertionSort(float[] values, int count) {
    for (int i = 1; i < count; i++) {
      float value = values[i];
      int at = i;
      for (; at > 0 && values[at - 1] > value; at--) {
        values[at] = values[at - 1];
      }
      values[at] = value;
    }
  }

  private static void radixSort(float[] values, int count) {
    int[] keys = new int[count];
    int[] spare = new int[count];
    for (int i = 0; i < count; i++) {
      // Flipped like this, floats order as unsigned integers.
      int bits = Float.floatToRawIntBits(values[i]);
      keys[i] = bits ^ ((bits >> 31) | Integer.MIN_VALUE);
    }
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      int[] starts = new int[257];
      for (int key : keys) {
        starts[((key >>> shift) & 255) + 1]++;
      }
      for (int digit = 0; digit < 256; digit++) {
        starts[digit + 1] += starts[digit];
      }
      for (int key : keys) {
        spare[starts[(key >>> shift) & 255]++] = key;
      }
      int[] sorted = spare;
      spare = keys;
      keys = sorted;
    }
    for (int i = 0; i < count; i++) {
      values[i] = Float.intBitsToFloat(keys[i] ^ ((~keys[i] >> 31) | Integer.MIN_VALUE));
    }
  }

  /** The median of the first {@code count} values, which it sorts; NaN if there are none. */
  @Internal
  public static float median(float[] values, int count) {
    sort(values, count);
    return count == 0 ? Float.NaN : (values[(count - 1) / 2] + values[count / 2]) / 2;
  }
}
