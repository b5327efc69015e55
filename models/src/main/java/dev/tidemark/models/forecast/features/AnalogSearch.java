package dev.tidemark.models.forecast.features;

import static dev.tidemark.models.numeric.FastestKernels.KERNELS;
import static dev.tidemark.models.numeric.Kernels.GROUP;
import static dev.tidemark.models.numeric.Kernels.TAG_MASK;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A nearest-neighbour search over a series' past. Its working arrays are too large to allocate for
 * each sample.
 */
final class AnalogSearch {
  /**
   * A multiple of {@code GROUP}, at most its square, and small enough for a lag to fit in a tag.
   */
  static final int LAGS = 2016;

  /** The steps back at which two moments are compared. The latest counts twice. */
  private static final int[] SHORT_PROBES = {0, 0, 1, 2, 3, 5, 7, 10, 14};

  private static final int[] LONG_PROBES = {18, 23, 29, 36, 44, 53, 64, 78};
  private static final int REACH = LONG_PROBES[LONG_PROBES.length - 1];
  private static final int PROBES = 8;
  private static final int NEIGHBOURS = 12;

  /**
   * Only the best of so many adjacent moments counts, since they are much the same moment. It
   * divides a group.
   */
  private static final int BLOCK = 6;

  /** The latest moments resemble the present because they overlap it. */
  private static final int SHORTEST_LAG = 4;

  /**
   * How many moments come after each, so that of two equal distances the later is the smaller key.
   */
  private static final int[] TAGS =
      IntStream.range(0, LAGS).map(moment -> LAGS - 1 - moment).toArray();

  /** From here on a key's distance is infinite or, with a gap at one of its probes, NaN. */
  private static final int NO_MATCH = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);

  private final float[] values = new float[REACH + LAGS + SHORTEST_LAG];
  private final float[] distances = new float[LAGS];
  private final float[] spare = new float[LAGS];
  private final int[] keys = new int[LAGS];
  private final int[] bestOfGroups = new int[GROUP];
  private int moments;
  private int firstMoment;

  /** Of the latest steps, and of a longer stretch. */
  record Matches(Analogs recent, Analogs sustained) {}

  /** An array that ends with so many of the latest values, which the next call overwrites. */
  float[] load(History history, long now, int size) {
    moments = Math.max(0, size - SHORTEST_LAG);
    firstMoment = (LAGS - moments) / GROUP * GROUP;
    Arrays.fill(values, firstMoment, values.length - size, Float.NaN);
    history.copy(now, values, values.length - size);
    return values;
  }

  /**
   * Among the values that were loaded last. Distances are rounded in the series' scale, so its unit
   * doesn't matter.
   */
  Matches find(float scale) {
    Arrays.fill(distances, firstMoment, LAGS, 0);
    addDistances(SHORT_PROBES);
    Analogs recent = nearest(scale);
    addDistances(LONG_PROBES);
    return new Matches(recent, nearest(scale));
  }

  private void addDistances(int[] probes) {
    int[] offsets = new int[probes.length];
    float[] present = new float[probes.length];
    int count = 0;
    for (int probe : probes) {
      offsets[count] = REACH - probe;
      present[count] = values[values.length - 1 - probe];
      count += 2 * probe < moments && !Float.isNaN(present[count]) ? 1 : 0;
    }
    KERNELS.addDistances(
        values, Arrays.copyOf(offsets, count), present, firstMoment, distances, spare);
  }

  /** A tournament: each round takes the best moment, and plays only its group again. */
  private Analogs nearest(float scale) {
    KERNELS.makeKeys(distances, 1 / scale, firstMoment, TAGS, keys);
    Arrays.fill(bestOfGroups, NO_MATCH);
    for (int group = firstMoment / GROUP; group < LAGS / GROUP; group++) {
      bestOfGroups[group] = KERNELS.smallest(keys, group * GROUP);
    }
    int[] lags = new int[NEIGHBOURS];
    float nearest = Float.NaN;
    float farthest = Float.NaN;
    int count = 0;
    for (; count < NEIGHBOURS; count++) {
      int best = KERNELS.smallest(bestOfGroups, 0);
      if (best >= NO_MATCH) {
        break;
      }
      int moment = LAGS - 1 - (best & TAG_MASK);
      lags[count] = SHORTEST_LAG + (best & TAG_MASK);
      farthest = distances[moment] / PROBES;
      nearest = count == 0 ? farthest : nearest;
      for (int i = 0; i < BLOCK; i++) {
        keys[moment / BLOCK * BLOCK + i] = NO_MATCH;
      }
      bestOfGroups[moment / GROUP] = KERNELS.smallest(keys, moment / GROUP * GROUP);
    }
    return new Analogs(values, Arrays.copyOf(lags, count), nearest, farthest);
  }
}
