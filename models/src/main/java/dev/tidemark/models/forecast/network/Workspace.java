package dev.tidemark.models.forecast.network;

import dev.tidemark.models.numeric.Transpose;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The matrices of a pass, which the next pass of the same shape takes over. They are then still in
 * the processor's cache, where new memory never is. Threads can't share it.
 */
public final class Workspace {
  /** A larger matrix wouldn't stay in that cache, and isn't worth keeping. */
  private static final int MOST_VALUES = 200_000;

  /** It keeps nothing, for matrices whose shapes vary. */
  static final Workspace NONE = new Workspace(0);

  private final int mostValues;
  private final List<float[][]> matrices = new ArrayList<>();
  private int used;

  public Workspace() {
    this(MOST_VALUES);
  }

  private Workspace(int mostValues) {
    this.mostValues = mostValues;
  }

  /** Begins a pass, after which the one before can't be used. */
  void reset() {
    used = 0;
  }

  float[][] zeros(int rows, int columns) {
    float[][] matrix = any(rows, columns);
    for (float[] row : matrix) {
      Arrays.fill(row, 0);
    }
    return matrix;
  }

  float[][] transposed(float[][] rows, int width) {
    return Transpose.into(rows, any(width, rows.length));
  }

  /** Its values are whatever the last pass left. */
  float[][] any(int rows, int columns) {
    if ((long) rows * columns >= mostValues) {
      return MatrixKernels.zeros(rows, columns);
    }
    if (used == matrices.size()) {
      matrices.add(MatrixKernels.zeros(rows, columns));
    } else if (matrices.get(used).length != rows || matrices.get(used)[0].length != columns) {
      matrices.set(used, MatrixKernels.zeros(rows, columns));
    }
    return matrices.get(used++);
  }
}
