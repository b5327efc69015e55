package dev.tidemark.models.features;

import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.storage.Floats;
import java.util.Arrays;

/**
 * Nearest-neighbour forecasting: the moments of the past week that most resemble the latest steps,
 * and what followed them.
 */
final class Analogs {
  static final int LAGS = 2016;

  /** The steps back at which two moments are compared. */
  static final int[] SHORT_PROBES = {0, 1, 2, 3, 5, 7, 10, 14};

  static final int[] LONG_PROBES = {18, 23, 29, 36, 44, 53, 64, 78};

  private static final int NEIGHBOURS = 12;

  /** Only the best of so many adjacent moments counts, since they are much the same moment. */
  private static final int BLOCK = 6;

  /** The latest moments resemble the present because they overlap it. */
  private static final int SHORTEST_LAG = 4;

  /** Oldest first, up to the present. */
  private final float[] values;

  /** The best match first. */
  private final int[] lags = new int[NEIGHBOURS];

  private final float[] distances = new float[NEIGHBOURS];
  private int count;

  /** Of the latest steps, and of a longer stretch. */
  record Matches(Analogs recent, Analogs sustained) {}

  /** The working arrays of a search, which are too large to allocate for each sample. */
  static final class Search {
    private float[] values = {};
    private final float[] distances = new float[LAGS];
    private final float[] shifted = new float[LAGS];
    private int moments;

    /** The latest values, oldest first, which the next call overwrites. */
    float[] load(History history, long now, int size) {
      values = values.length == size ? values : new float[size];
      history.copy(now, values);
      return values;
    }

    /** Among the values that were loaded last. */
    Matches find() {
      moments = Math.max(0, values.length - SHORTEST_LAG);
      Arrays.fill(distances, 0, moments, 0);
      addDistances(SHORT_PROBES);
      Analogs recent = new Analogs(values, distances, moments);
      addDistances(LONG_PROBES);
      return new Matches(recent, new Analogs(values, distances, moments));
    }

    /** A moment with a gap at one of the probes gets NaN. */
    private void addDistances(int[] probes) {
      for (int probe : probes) {
        float present = 2 * probe < moments ? values[values.length - 1 - probe] : Float.NaN;
        if (!Float.isNaN(present)) {
          // Copied, since only loops with one index are vectorised.
          Arrays.fill(shifted, 0, probe, Float.NaN);
          System.arraycopy(values, 0, shifted, probe, moments - probe);
          addDistance(shifted, present, probe == 0 ? 2 : 1, distances, moments);
        }
      }
    }

    private static void addDistance(
        float[] past, float present, float weight, float[] distances, int moments) {
      for (int i = 0; i < moments; i++) {
        distances[i] += weight * Math.abs(past[i] - present);
      }
    }
  }

  private Analogs(float[] values, float[] byMoment, int moments) {
    this.values = values;
    float worst = Float.POSITIVE_INFINITY;
    for (int best = latestUnder(worst, byMoment, moments); best >= 0; ) {
      int blockStart = Math.max(0, best - (BLOCK - 1 - (moments - 1 - best) % BLOCK));
      for (int moment = best - 1; moment >= blockStart; moment--) {
        best = byMoment[moment] < byMoment[best] ? moment : best;
      }
      insert(values.length - 1 - best, byMoment[best]);
      worst = count == NEIGHBOURS ? distances[count - 1] : worst;
      best = latestUnder(worst, byMoment, blockStart);
    }
  }

  /** Before an index; -1 if there is none. */
  private static int latestUnder(float limit, float[] byMoment, int end) {
    for (int moment = end - 1; moment >= 0; moment--) {
      if (byMoment[moment] < limit) {
        return moment;
      }
    }
    return -1;
  }

  private void insert(int lag, float distance) {
    count = Math.min(count + 1, NEIGHBOURS);
    int at = count - 1;
    for (; at > 0 && distances[at - 1] > distance; at--) {
      distances[at] = distances[at - 1];
      lags[at] = lags[at - 1];
    }
    distances[at] = distance;
    lags[at] = lag;
  }

  /** The distance of the best match at one probe, or NaN. */
  float nearest() {
    return count == 0 ? Float.NaN : distances[0] / SHORT_PROBES.length;
  }

  float farthest() {
    return count == 0 ? Float.NaN : distances[count - 1] / SHORT_PROBES.length;
  }

  float bestLag() {
    return count == 0 ? Float.NaN : lags[0];
  }

  /** What followed the best match, so many steps later. */
  float best(int horizon) {
    return count == 0 ? Float.NaN : after(lags[0], horizon);
  }

  /** The quantiles of what followed the matches. */
  float[] curve(int horizon) {
    float[] followed = new float[count];
    for (int i = 0; i < count; i++) {
      followed[i] = after(lags[i], horizon);
    }
    return Curves.of(followed, Floats.compact(followed));
  }

  /** A match that is nearer than the horizon is taken to repeat. */
  private float after(int lag, int horizon) {
    return values[
        values.length - 1 - (horizon <= lag ? lag - horizon : Math.floorMod(-horizon, lag))];
  }
}
