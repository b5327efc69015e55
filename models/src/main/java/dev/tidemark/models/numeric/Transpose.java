package dev.tidemark.models.numeric;

/** Turns a matrix's rows into columns. */
public final class Transpose {
  private static final int STRIP = 64;

  private Transpose() {}

  /** Of so many of the first columns. */
  public static float[][] of(float[][] rows, int width) {
    float[][] columns = new float[width][];
    for (int column = 0; column < width; column++) {
      columns[column] = new float[rows.length];
    }
    return into(rows, columns);
  }

  /** In strips, so that the rows being read stay in the fastest cache. */
  public static float[][] into(float[][] rows, float[][] columns) {
    for (int from = 0; from < rows.length; from += STRIP) {
      int to = Math.min(rows.length, from + STRIP);
      int column = 0;
      for (; column + 4 <= columns.length; column += 4) {
        copyFour(rows, from, to, columns, column);
      }
      for (; column < columns.length; column++) {
        for (int row = from; row < to; row++) {
          columns[column][row] = rows[row][column];
        }
      }
    }
    return columns;
  }

  private static void copyFour(float[][] rows, int from, int to, float[][] columns, int first) {
    float[] a = columns[first];
    float[] b = columns[first + 1];
    float[] c = columns[first + 2];
    float[] d = columns[first + 3];
    for (int row = from; row < to; row++) {
      float[] values = rows[row];
      a[row] = values[first];
      b[row] = values[first + 1];
      c[row] = values[first + 2];
      d[row] = values[first + 3];
    }
  }
}
