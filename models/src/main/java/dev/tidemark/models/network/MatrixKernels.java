package dev.tidemark.models.network;

import java.util.Arrays;

/**
 * The matrix kernels, where most of the time goes. Each runs over whole arrays with one index, the
 * only form that the Java 17 compiler turns into vector instructions.
 */
final class MatrixKernels {
  private static final int STRIP = 64;

  private MatrixKernels() {}

  /** Row by row, since Java allocates two dimensions at once through a slow call. */
  static float[][] zeros(int rows, int columns) {
    float[][] zeros = new float[rows][];
    for (int row = 0; row < rows; row++) {
      zeros[row] = new float[columns];
    }
    return zeros;
  }

  /** Adds each row times its coefficient. Zeros, half of what follows a ReLU, cost nothing. */
  static void addCombination(float[] sum, float[] coefficients, float[][] rows, int[] scratch) {
    int count = 0;
    for (int i = 0; i < coefficients.length; i++) {
      scratch[count] = i;
      // One unless the coefficient is zero, without a branch to mispredict.
      count += -(Float.floatToRawIntBits(coefficients[i]) & Integer.MAX_VALUE) >>> 31;
    }
    int at = 0;
    for (; at + 4 <= count; at += 4) {
      int a = scratch[at];
      int b = scratch[at + 1];
      int c = scratch[at + 2];
      int d = scratch[at + 3];
      addFour(
          sum,
          coefficients[a],
          rows[a],
          coefficients[b],
          rows[b],
          coefficients[c],
          rows[c],
          coefficients[d],
          rows[d]);
    }
    for (; at < count; at++) {
      addScaled(sum, coefficients[scratch[at]], rows[scratch[at]]);
    }
  }

  /**
   * Adds to each sum every row times its weight, {@code weights[row][sum]}. Four rows stay in the
   * fastest cache while all the sums pass by.
   */
  static void addProduct(float[][] sums, float[][] weights, float[][] rows) {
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
      sum[i] += (a * as[i] + b * bs[i]) + (c * cs[i] + d * ds[i]);
    }
  }

  static void addScaled(float[] sum, float factor, float[] row) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += factor * row[i];
    }
  }

  static void add(float[] sum, float[] row) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += row[i];
    }
  }

  static void add(float[] sum, float value) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += value;
    }
  }

  static void divide(float[] values, float[] divisors) {
    for (int i = 0; i < values.length; i++) {
      values[i] /= divisors[i];
    }
  }

  /** The rows, cut or padded with zeros. */
  static float[][] withColumns(float[][] rows, int columns) {
    return rows[0].length == columns
        ? rows
        : Arrays.stream(rows).map(row -> Arrays.copyOf(row, columns)).toArray(float[][]::new);
  }

  static float[] column(float[][] rows, int column) {
    float[] values = new float[rows.length];
    for (int row = 0; row < rows.length; row++) {
      values[row] = rows[row][column];
    }
    return values;
  }

  /** In four sums, since each addition must wait for the one before it in its sum. */
  static float dot(float[] first, float[] second) {
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int i = 0;
    for (; i + 4 <= first.length; i += 4) {
      a += first[i] * second[i];
      b += first[i + 1] * second[i + 1];
      c += first[i + 2] * second[i + 2];
      d += first[i + 3] * second[i + 3];
    }
    for (; i < first.length; i++) {
      a += first[i] * second[i];
    }
    return (a + b) + (c + d);
  }

  static float[][] transpose(float[][] rows, int width) {
    float[][] columns = zeros(width, rows.length);
    // In strips, so that the rows being read stay in the fastest cache.
    for (int from = 0; from < rows.length; from += STRIP) {
      int to = Math.min(rows.length, from + STRIP);
      for (int i = 0; i < width; i++) {
        float[] column = columns[i];
        for (int row = from; row < to; row++) {
          column[row] = rows[row][i];
        }
      }
    }
    return columns;
  }

  /** Applies ReLU in place. */
  static float[][] relu(float[][] rows) {
    for (float[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        row[i] = (row[i] + Math.abs(row[i])) * 0.5f;
      }
    }
    return rows;
  }

  /** Takes a gradient back through ReLU, in place. */
  static float[][] reluBackward(float[][] gradient, float[][] rectified) {
    for (int row = 0; row < gradient.length; row++) {
      float[] values = gradient[row];
      float[] active = rectified[row];
      for (int i = 0; i < values.length; i++) {
        values[i] *= Math.signum(active[i]);
      }
    }
    return gradient;
  }
}
