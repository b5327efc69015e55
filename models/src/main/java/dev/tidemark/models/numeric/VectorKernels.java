package dev.tidemark.models.numeric;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in the Vector API, which can keep their sums in registers. They use no fused
 * multiply-add, since the plain kernels couldn't match its rounding on a processor without it.
 */
final class VectorKernels implements Kernels {
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = FLOATS.length();

  // A product is made in tiles of so many rows and columns, whose sums fit in sixteen registers.
  private static final int TILE_ROWS = 6;
  private static final int TILE_COLUMNS = 2 * LANES;

  VectorKernels() {
    if (LANES < 4 || LANES > 16 || INTS.length() != LANES) {
      throw new UnsupportedOperationException("The processor has no vectors of 128 to 512 bits.");
    }
  }

  @Override
  public void addProduct(float[][] sums, float[][] weights, float[][] rows) {
    float[][] allSums = inWholeTiles(sums, sums.length);
    float[][] allWeights = inWholeTiles(weights, sums.length);
    // Side by side, a tile's columns stay in the fastest cache while all the weights pass by.
    float[] strip = new float[rows.length * TILE_COLUMNS];
    for (int at = 0; at < sums[0].length; at += TILE_COLUMNS) {
      int columns = Math.min(TILE_COLUMNS, sums[0].length - at);
      for (int k = 0; k < rows.length; k++) {
        System.arraycopy(rows[k], at, strip, k * TILE_COLUMNS, columns);
      }
      if (columns == TILE_COLUMNS) {
        for (int first = 0; first < sums.length; first += TILE_ROWS) {
          addTile(allSums, first, at, allWeights, strip);
        }
      } else {
        addEdge(allSums, at, allWeights, strip);
      }
    }
  }

  @Override
  public void addTransposedProduct(float[][] sums, float[][] weights, float[][] rows) {
    addProduct(sums, Transpose.of(Arrays.copyOf(weights, rows.length), sums.length), rows);
  }

  /**
   * The last row is repeated. A tile reads all its sums before it writes any, so it still counts
   * once.
   */
  private static float[][] inWholeTiles(float[][] rows, int count) {
    float[][] filled = Arrays.copyOf(rows, (count + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS);
    Arrays.fill(filled, count, filled.length, rows[count - 1]);
    return filled;
  }

  /** The last columns, which are too few for a tile, are summed in a copy. */
  private static void addEdge(float[][] sums, int at, float[][] weights, float[] strip) {
    float[][] edge = new float[TILE_ROWS][TILE_COLUMNS];
    int columns = sums[0].length - at;
    for (int first = 0; first < sums.length; first += TILE_ROWS) {
      for (int i = 0; i < TILE_ROWS; i++) {
        System.arraycopy(sums[first + i], at, edge[i], 0, columns);
      }
      addTile(edge, 0, 0, Arrays.copyOfRange(weights, first, first + TILE_ROWS), strip);
      for (int i = 0; i < TILE_ROWS; i++) {
        System.arraycopy(edge[i], 0, sums[first + i], at, columns);
      }
    }
  }

  private static void addTile(float[][] sums, int first, int at, float[][] weights, float[] strip) {
    FloatVector a0 = FloatVector.fromArray(FLOATS, sums[first], at);
    FloatVector a1 = FloatVector.fromArray(FLOATS, sums[first], at + LANES);
    FloatVector b0 = FloatVector.fromArray(FLOATS, sums[first + 1], at);
    FloatVector b1 = FloatVector.fromArray(FLOATS, sums[first + 1], at + LANES);
    FloatVector c0 = FloatVector.fromArray(FLOATS, sums[first + 2], at);
    FloatVector c1 = FloatVector.fromArray(FLOATS, sums[first + 2], at + LANES);
    FloatVector d0 = FloatVector.fromArray(FLOATS, sums[first + 3], at);
    FloatVector d1 = FloatVector.fromArray(FLOATS, sums[first + 3], at + LANES);
    FloatVector e0 = FloatVector.fromArray(FLOATS, sums[first + 4], at);
    FloatVector e1 = FloatVector.fromArray(FLOATS, sums[first + 4], at + LANES);
    FloatVector f0 = FloatVector.fromArray(FLOATS, sums[first + 5], at);
    FloatVector f1 = FloatVector.fromArray(FLOATS, sums[first + 5], at + LANES);
    float[] as = weights[first];
    float[] bs = weights[first + 1];
    float[] cs = weights[first + 2];
    float[] ds = weights[first + 3];
    float[] es = weights[first + 4];
    float[] fs = weights[first + 5];
    int depth = strip.length / TILE_COLUMNS;
    for (int k = 0; k < depth; k++) {
      FloatVector left = FloatVector.fromArray(FLOATS, strip, k * TILE_COLUMNS);
      FloatVector right = FloatVector.fromArray(FLOATS, strip, k * TILE_COLUMNS + LANES);
      FloatVector a = FloatVector.broadcast(FLOATS, as[k]);
      a0 = a0.add(left.mul(a));
      a1 = a1.add(right.mul(a));
      FloatVector b = FloatVector.broadcast(FLOATS, bs[k]);
      b0 = b0.add(left.mul(b));
      b1 = b1.add(right.mul(b));
      FloatVector c = FloatVector.broadcast(FLOATS, cs[k]);
      c0 = c0.add(left.mul(c));
      c1 = c1.add(right.mul(c));
      FloatVector d = FloatVector.broadcast(FLOATS, ds[k]);
      d0 = d0.add(left.mul(d));
      d1 = d1.add(right.mul(d));
      FloatVector e = FloatVector.broadcast(FLOATS, es[k]);
      e0 = e0.add(left.mul(e));
      e1 = e1.add(right.mul(e));
      FloatVector f = FloatVector.broadcast(FLOATS, fs[k]);
      f0 = f0.add(left.mul(f));
      f1 = f1.add(right.mul(f));
    }
    a0.intoArray(sums[first], at);
    a1.intoArray(sums[first], at + LANES);
    b0.intoArray(sums[first + 1], at);
    b1.intoArray(sums[first + 1], at + LANES);
    c0.intoArray(sums[first + 2], at);
    c1.intoArray(sums[first + 2], at + LANES);
    d0.intoArray(sums[first + 3], at);
    d1.intoArray(sums[first + 3], at + LANES);
    e0.intoArray(sums[first + 4], at);
    e1.intoArray(sums[first + 4], at + LANES);
    f0.intoArray(sums[first + 5], at);
    f1.intoArray(sums[first + 5], at + LANES);
  }

  @Override
  public void addDistances(
      float[] values, int[] offsets, float[] targets, int from, float[] sums, float[] spare) {
    int probe = 0;
    for (; probe + 4 <= offsets.length; probe += 4) {
      addFourDistances(values, offsets, targets, probe, from, sums);
    }
    for (; probe < offsets.length; probe++) {
      addDistance(values, offsets[probe], targets[probe], from, sums);
    }
  }

  private static void addFourDistances(
      float[] values, int[] offsets, float[] targets, int first, int from, float[] sums) {
    int a = offsets[first];
    int b = offsets[first + 1];
    int c = offsets[first + 2];
    int d = offsets[first + 3];
    FloatVector toA = FloatVector.broadcast(FLOATS, targets[first]);
    FloatVector toB = FloatVector.broadcast(FLOATS, targets[first + 1]);
    FloatVector toC = FloatVector.broadcast(FLOATS, targets[first + 2]);
    FloatVector toD = FloatVector.broadcast(FLOATS, targets[first + 3]);
    for (int i = from; i < sums.length; i += LANES) {
      FloatVector.fromArray(FLOATS, sums, i)
          .add(FloatVector.fromArray(FLOATS, values, i + a).sub(toA).abs())
          .add(FloatVector.fromArray(FLOATS, values, i + b).sub(toB).abs())
          .add(FloatVector.fromArray(FLOATS, values, i + c).sub(toC).abs())
          .add(FloatVector.fromArray(FLOATS, values, i + d).sub(toD).abs())
          .intoArray(sums, i);
    }
  }

  private static void addDistance(
      float[] values, int offset, float target, int from, float[] sums) {
    FloatVector to = FloatVector.broadcast(FLOATS, target);
    for (int i = from; i < sums.length; i += LANES) {
      FloatVector.fromArray(FLOATS, sums, i)
          .add(FloatVector.fromArray(FLOATS, values, i + offset).sub(to).abs())
          .intoArray(sums, i);
    }
  }

  @Override
  public void makeKeys(float[] distances, int from, int[] tags, int[] keys) {
    IntVector mask = IntVector.broadcast(INTS, Integer.MAX_VALUE & ~TAG_MASK);
    for (int i = from; i < distances.length; i += LANES) {
      FloatVector.fromArray(FLOATS, distances, i)
          .reinterpretAsInts()
          .and(mask)
          .or(IntVector.fromArray(INTS, tags, i))
          .intoArray(keys, i);
    }
  }

  @Override
  public int smallest(int[] values, int from) {
    IntVector smallest = IntVector.fromArray(INTS, values, from);
    for (int i = LANES; i < GROUP; i += LANES) {
      smallest = smallest.min(IntVector.fromArray(INTS, values, from + i));
    }
    return smallest.reduceLanes(VectorOperators.MIN);
  }

  @Override
  public int laggedProduct(int[] values, int lag, int count) {
    IntVector sum = IntVector.zero(INTS);
    for (int i = 0; i < count; i += LANES) {
      sum =
          sum.add(
              IntVector.fromArray(INTS, values, i).mul(IntVector.fromArray(INTS, values, i + lag)));
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }
}
