package dev.tidemark.models.numeric;

/**
 * The loops in which most of the time goes. Both implementations round alike, so a job's results
 * don't depend on which one runs. They differ only in whether they add a term whose weight is zero,
 * which shows if its row isn't finite.
 */
public interface Kernels {
  /** Distances are searched this many at a time: three of the widest vectors. */
  int GROUP = 48;

  /** The low bits of a distance's key, which hold its tag. */
  int TAG_MASK = 0x7ff;

  /**
   * Adds to each {@code sums[i]} every {@code rows[k]} times {@code weights[i][k]}, in order of k.
   */
  void addProduct(float[][] sums, float[][] weights, float[][] rows);

  /** The same with {@code weights[k][i]}. */
  void addTransposedProduct(float[][] sums, float[][] weights, float[][] rows);

  /**
   * Adds every {@code |values[i + offsets[p]] - targets[p]|} to {@code sums[i]}, in order of p, for
   * each i from a multiple of {@link #GROUP} on.
   *
   * @param spare as long as the sums
   */
  void addDistances(
      float[] values, int[] offsets, float[] targets, int from, float[] sums, float[] spare);

  /**
   * Makes keys that order as the distances do: the bits of their multiples, with the tags in place
   * of the last.
   */
  void makeKeys(float[] distances, float factor, int from, int[] tags, int[] keys);

  /** Of the {@link #GROUP} values from an index. */
  int smallest(int[] values, int from);
}
