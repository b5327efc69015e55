package dev.tidemark.models.numeric;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Floats as whole numbers in the same order, which can be sorted and selected without branches. A
 * sample takes some sixty medians and curves, and mispredicted comparisons would cost as much as
 * its network.
 */
final class OrderKeys {
  /** So many are sorted by a network. */
  private static final int FEW = 40;

  /** For each count, the pairs of places to put in order, a byte for each place. */
  private static final int[][] NETWORKS =
      IntStream.rangeClosed(0, FEW).mapToObj(OrderKeys::network).toArray(int[][]::new);

  private OrderKeys() {}

  static int of(float value) {
    return flipIfNegative(Float.floatToRawIntBits(value));
  }

  static float valueOf(int key) {
    return Float.intBitsToFloat(flipIfNegative(key));
  }

  private static int flipIfNegative(int bits) {
    return bits ^ ((bits >> 31) >>> 1);
  }

  /** Batcher's merge exchange (Knuth, The Art of Computer Programming, algorithm 5.2.2M). */
  private static int[] network(int count) {
    IntStream.Builder pairs = IntStream.builder();
    int top = count < 2 ? 0 : Integer.highestOneBit(count - 1);
    for (int bit = top; bit > 0; bit /= 2) {
      addPairs(pairs, count, bit, 0, bit);
      for (int span = top; span > bit; span /= 2) {
        addPairs(pairs, count, bit, bit, span - bit);
      }
    }
    return pairs.build().toArray();
  }

  private static void addPairs(
      IntStream.Builder pairs, int count, int bit, int wanted, int distance) {
    for (int i = 0; i + distance < count; i++) {
      if ((i & bit) == wanted) {
        pairs.add(i << Byte.SIZE | (i + distance));
      }
    }
  }

  static void sort(int[] keys, int from, int to) {
    if (to - from > FEW) {
      Arrays.sort(keys, from, to);
      return;
    }
    for (int pair : NETWORKS[to - from]) {
      int low = from + (pair >> Byte.SIZE);
      int high = from + (pair & 0xff);
      int first = keys[low];
      int second = keys[high];
      keys[low] = Math.min(first, second);
      keys[high] = Math.max(first, second);
    }
  }

  /** Puts at each ascending level, times the count, the key that sorting a range would. */
  static void select(int[] keys, int from, int to, float[] levels, int count) {
    while (holdsAny(from, to, levels, count)) {
      if (to - from <= FEW) {
        sort(keys, from, to);
        return;
      }
      int pivot = pivot(keys, from, to);
      int middle = partition(keys, from, to, pivot);
      if (middle == from) {
        // The pivot is the smallest, and its equals need no order.
        from = partition(keys, from, to, pivot + 1L);
      } else {
        select(keys, from, middle, levels, count);
        from = middle;
      }
    }
  }

  private static boolean holdsAny(int from, int to, float[] levels, int count) {
    for (float level : levels) {
      int rank = (int) (level * count);
      if (rank >= from) {
        return rank < to;
      }
    }
    return false;
  }

  /**
   * The median of three keys at uneven places, so that no period of the series makes it a poor one
   * each time.
   */
  private static int pivot(int[] keys, int from, int to) {
    int a = keys[from + (int) (0.191f * (to - from))];
    int b = keys[from + (int) (0.537f * (to - from))];
    int c = keys[from + (int) (0.809f * (to - from))];
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  }

  /** Moves the keys under a limit to the front, and returns where they end. */
  private static int partition(int[] keys, int from, int to, long limit) {
    int end = from;
    for (int i = from; i < to; i++) {
      int key = keys[i];
      keys[i] = keys[end];
      keys[end] = key;
      end += (int) ((key - limit) >>> 63);
    }
    return end;
  }
}
