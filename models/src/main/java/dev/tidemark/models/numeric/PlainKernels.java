package dev.tidemark.models.numeric;

/** Each inner loop runs over whole arrays with one index, the only form that Java 17 vectorises. */
final class PlainKernels implements Kernels {
  @Override
  public void addProduct(float[][] sums, float[][] weights, float[][] rows) {
    int[] used = new int[rows.length];
    for (int i = 0; i < sums.length; i++) {
      addCombination(sums[i], weights[i], rows, used);
    }
  }

  /** Zeros, half of what follows a ReLU, cost nothing. */
  private static void addCombination(float[] sum, float[] weights, float[][] rows, int[] used) {
    int count = 0;
    for (int k = 0; k < rows.length; k++) {
      used[count] = k;
      // One unless the weight is zero, without a branch to mispredict.
      count += -(Float.floatToRawIntBits(weights[k]) & Integer.MAX_VALUE) >>> 31;
    }
    int at = 0;
    for (; at + 4 <= count; at += 4) {
      int a = used[at];
      int b = used[at + 1];
      int c = used[at + 2];
      int d = used[at + 3];
      addFour(
          sum, weights[a], rows[a], weights[b], rows[b], weights[c], rows[c], weights[d], rows[d]);
    }
    for (; at < count; at++) {
      addScaled(sum, weights[used[at]], rows[used[at]]);
    }
  }

  /** Four rows stay in the fastest cache while all the sums pass by. */
  @Override
  public void addTransposedProduct(float[][] sums, float[][] weights, float[][] rows) {
    int at = 0;
    for (; at + 4 <= rows.length; at += 4) {
      for (int i = 0; i < sums.length; i++) {
        addFour(
            sums[i],
            weights[at][i],
            rows[at],
            weights[at + 1][i],
            rows[at + 1],
            weights[at + 2][i],
            rows[at + 2],
            weights[at + 3][i],
            rows[at + 3]);
      }
    }
    for (; at < rows.length; at++) {
      for (int i = 0; i < sums.length; i++) {
        addScaled(sums[i], weights[at][i], rows[at]);
      }
    }
  }

  private static void addFour(
      float[] sum,
      float a,
      float[] as,
      float b,
      float[] bs,
      float c,
      float[] cs,
      float d,
      float[] ds) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] = sum[i] + a * as[i] + b * bs[i] + c * cs[i] + d * ds[i];
    }
  }

  private static void addScaled(float[] sum, float factor, float[] row) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += factor * row[i];
    }
  }

  @Override
  public void addDistances(
      float[] values, int[] offsets, float[] targets, int from, float[] sums, float[] spare) {
    for (int probe = 0; probe < offsets.length; probe++) {
      System.arraycopy(values, from + offsets[probe], spare, from, sums.length - from);
      addDistance(spare, targets[probe], from, sums);
    }
  }

  private static void addDistance(float[] values, float target, int from, float[] sums) {
    for (int i = from; i < sums.length; i++) {
      sums[i] += Math.abs(values[i] - target);
    }
  }

  @Override
  public void makeKeys(float[] distances, float factor, int from, int[] tags, int[] keys) {
    for (int i = from; i < distances.length; i++) {
      keys[i] =
          (Float.floatToRawIntBits(distances[i] * factor) & Integer.MAX_VALUE & ~TAG_MASK)
              | tags[i];
    }
  }

  @Override
  public int smallest(int[] values, int from) {
    int even = Integer.MAX_VALUE;
    int odd = Integer.MAX_VALUE;
    for (int i = 0; i < GROUP; i += 2) {
      even = Math.min(even, values[from + i]);
      odd = Math.min(odd, values[from + i + 1]);
    }
    return Math.min(even, odd);
  }
}
