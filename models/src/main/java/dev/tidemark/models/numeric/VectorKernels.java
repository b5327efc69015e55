package dev.tidemark.models.numeric;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in the Vector API. They use no fused multiply-add, whose rounding the plain kernels
 * couldn't match on a processor without it.
 *
 * <p>Java 17 sometimes allocates a vector whose class it has lost track of, and then runs several
 * times slower. It loses track in a method of more than about fifty vector operations, and of a
 * vector that passes from one turn of a loop to the next.
 */
final class VectorKernels implements Kernels {
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = FLOATS.length();

  // So many rows and columns stay in registers while all the sums pass by.
  private static final int TILE_ROWS = 4;
  private static final int TILE_COLUMNS = 2 * LANES;

  VectorKernels() {
    if (LANES < 4 || LANES > 16 || INTS.length() != LANES) {
      throw new UnsupportedOperationException("The processor has no vectors of 128 to 512 bits.");
    }
  }

  @Override
  public void addProduct(float[][] sums, float[][] weights, float[][] rows) {
    addTransposedProduct(
        sums, Transpose.of(Arrays.copyOf(weights, sums.length), rows.length), rows);
  }

  @Override
  public void addTransposedProduct(float[][] sums, float[][] weights, float[][] rows) {
    int width = sums[0].length;
    int whole = width - width % TILE_COLUMNS;
    addTiles(sums, weights, rows, whole);
    if (whole < width) {
      float[][] edge = edge(sums, whole);
      addTiles(edge, weights, edge(rows, whole), TILE_COLUMNS);
      for (int i = 0; i < sums.length; i++) {
        System.arraycopy(edge[i], 0, sums[i], whole, width - whole);
      }
    }
  }

  /** The last columns, padded to a tile's width. */
  private static float[][] edge(float[][] rows, int from) {
    float[][] edge = new float[rows.length][];
    for (int i = 0; i < rows.length; i++) {
      edge[i] = Arrays.copyOfRange(rows[i], from, from + TILE_COLUMNS);
    }
    return edge;
  }

  /** The last tile's rows are filled up with repeats that have weights of zero. */
  private static void addTiles(float[][] sums, float[][] weights, float[][] rows, int width) {
    int depth = (rows.length + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;
    float[][] allRows = Arrays.copyOf(rows, depth);
    Arrays.fill(allRows, rows.length, depth, rows[0]);
    float[][] allWeights = Arrays.copyOf(weights, depth);
    Arrays.fill(allWeights, rows.length, depth, new float[sums.length]);
    for (int at = 0; at < width; at += TILE_COLUMNS) {
      for (int first = 0; first < depth; first += TILE_ROWS) {
        addTile(sums, allWeights, allRows, first, at);
      }
    }
  }

  private static void addTile(
      float[][] sums, float[][] weights, float[][] rows, int first, int at) {
    FloatVector aLeft = FloatVector.fromArray(FLOATS, rows[first], at);
    FloatVector aRight = FloatVector.fromArray(FLOATS, rows[first], at + LANES);
    FloatVector bLeft = FloatVector.fromArray(FLOATS, rows[first + 1], at);
    FloatVector bRight = FloatVector.fromArray(FLOATS, rows[first + 1], at + LANES);
    FloatVector cLeft = FloatVector.fromArray(FLOATS, rows[first + 2], at);
    FloatVector cRight = FloatVector.fromArray(FLOATS, rows[first + 2], at + LANES);
    FloatVector dLeft = FloatVector.fromArray(FLOATS, rows[first + 3], at);
    FloatVector dRight = FloatVector.fromArray(FLOATS, rows[first + 3], at + LANES);
    float[] as = weights[first];
    float[] bs = weights[first + 1];
    float[] cs = weights[first + 2];
    float[] ds = weights[first + 3];
    for (int i = 0; i < sums.length; i++) {
      FloatVector a = FloatVector.broadcast(FLOATS, as[i]);
      FloatVector b = FloatVector.broadcast(FLOATS, bs[i]);
      FloatVector c = FloatVector.broadcast(FLOATS, cs[i]);
      FloatVector d = FloatVector.broadcast(FLOATS, ds[i]);
      FloatVector.fromArray(FLOATS, sums[i], at)
          .add(aLeft.mul(a))
          .add(bLeft.mul(b))
          .add(cLeft.mul(c))
          .add(dLeft.mul(d))
          .intoArray(sums[i], at);
      FloatVector.fromArray(FLOATS, sums[i], at + LANES)
          .add(aRight.mul(a))
          .add(bRight.mul(b))
          .add(cRight.mul(c))
          .add(dRight.mul(d))
          .intoArray(sums[i], at + LANES);
    }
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
  public void makeKeys(float[] distances, float factor, int from, int[] tags, int[] keys) {
    FloatVector factors = FloatVector.broadcast(FLOATS, factor);
    IntVector mask = IntVector.broadcast(INTS, Integer.MAX_VALUE & ~TAG_MASK);
    for (int i = from; i < distances.length; i += LANES) {
      FloatVector.fromArray(FLOATS, distances, i)
          .mul(factors)
          .reinterpretAsInts()
          .and(mask)
          .or(IntVector.fromArray(INTS, tags, i))
          .intoArray(keys, i);
    }
  }

  @Override
  public int smallest(int[] values, int from) {
    int smallest = Integer.MAX_VALUE;
    for (int i = 0; i < GROUP; i += 3 * LANES) {
      smallest =
          Math.min(
              smallest,
              IntVector.fromArray(INTS, values, from + i)
                  .min(IntVector.fromArray(INTS, values, from + i + LANES))
                  .min(IntVector.fromArray(INTS, values, from + i + 2 * LANES))
                  .reduceLanes(VectorOperators.MIN));
    }
    return smallest;
  }
}
