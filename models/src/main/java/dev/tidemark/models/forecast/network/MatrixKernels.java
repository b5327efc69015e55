package dev.tidemark.models.forecast.network;

import static dev.tidemark.models.numeric.FastestKernels.KERNELS;

import dev.tidemark.models.numeric.Transpose;
import java.util.Arrays;

/** Operations on matrices that are held as an array for each row. */
final class MatrixKernels {

  /**
   * A product of fewer columns is made as its transpose. Short loops are slow, and once Java has
   * seen many it stops vectorising the long ones too.
   */
  private static final int NARROW = 48;

  private MatrixKernels() {}

  /** Row by row, since Java allocates two dimensions at once through a slow call. */
  static float[][] zeros(int rows, int columns) {
    float[][] zeros = new float[rows][];
    for (int row = 0; row < rows; row++) {
      zeros[row] = new float[columns];
    }
    return zeros;
  }

  /** Adds {@code weights} times {@code rows}. */
  static void addProduct(float[][] sums, float[][] weights, float[][] rows) {
    if (isNarrow(sums)) {
      addTransposedProduct(
          sums, Transpose.of(Arrays.copyOf(weights, sums.length), rows.length), rows);
    } else {
      KERNELS.addProduct(sums, weights, rows);
    }
  }

  /**
   * Adds the transpose of {@code weights} times {@code rows}. Any further rows of weights are left
   * out.
   */
  static void addTransposedProduct(float[][] sums, float[][] weights, float[][] rows) {
    if (isNarrow(sums)) {
      float[][] byColumn = Transpose.of(sums, sums[0].length);
      KERNELS.addTransposedProduct(byColumn, rows, Arrays.copyOf(weights, rows.length));
      Transpose.into(byColumn, sums);
    } else {
      KERNELS.addTransposedProduct(sums, weights, rows);
    }
  }

  private static boolean isNarrow(float[][] sums) {
    return sums[0].length < Math.min(NARROW, sums.length);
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

  /** Applies ReLU in place. */
  static float[][] relu(float[][] rows) {
    for (float[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        row[i] = (row[i] + Math.abs(row[i])) * 0.5f;
      }
    }
    return rows;
  }

  /**
   * Takes a gradient back through ReLU, in place. The factor is the sign, in a form that Java
   * vectorises.
   */
  static float[][] reluBackward(float[][] gradient, float[][] rectified) {
    for (int row = 0; row < gradient.length; row++) {
      float[] values = gradient[row];
      float[] active = rectified[row];
      for (int i = 0; i < values.length; i++) {
        values[i] *= Math.min(1, active[i] * 0x1p100f);
      }
    }
    return gradient;
  }

  /** Some of the columns, in the order given. */
  static float[][] columns(float[][] rows, int[] chosen) {
    float[][] selected = zeros(rows.length, chosen.length);
    for (int row = 0; row < rows.length; row++) {
      for (int i = 0; i < chosen.length; i++) {
        selected[row][i] = rows[row][chosen[i]];
      }
    }
    return selected;
  }
}
