package dev.tidemark.models.numeric;

/** Sorts values that are known. */
public final class FloatSort {
  private FloatSort() {}

  /** Sorts the first {@code count} values, none of them NaN. */
  public static void sort(float[] values, int count) {
    if (count < 2) {
      return;
    }
    int[] keys = new int[count];
    for (int i = 0; i < count; i++) {
      keys[i] = OrderKeys.of(values[i]);
    }
    OrderKeys.sort(keys, 0, count);
    for (int i = 0; i < count; i++) {
      values[i] = OrderKeys.valueOf(keys[i]);
    }
  }

  /** By insertion, since a curve's knots are seldom out of order. */
  public static void sortCurve(float[] knots) {
    for (int i = 1; i < knots.length; i++) {
      float value = knots[i];
      int at = i;
      for (; at > 0 && knots[at - 1] > value; at--) {
        knots[at] = knots[at - 1];
      }
      knots[at] = value;
    }
  }

  /** The median of the first {@code count} values, which it sorts; NaN if there are none. */
  public static float median(float[] values, int count) {
    sort(values, count);
    return count == 0 ? Float.NaN : (values[(count - 1) / 2] + values[count / 2]) / 2;
  }
}
