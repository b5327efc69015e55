package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.QuantileGrid;

/** The moments of the past week that most resemble the latest steps, and what followed them. */
final class Analogs {
  private final float[] values;
  private final int[] lags;
  private final float nearest;
  private final float farthest;

  /**
   * @param values oldest first, up to the present
   * @param lags the best match first
   */
  Analogs(float[] values, int[] lags, float nearest, float farthest) {
    this.values = values;
    this.lags = lags;
    this.nearest = nearest;
    this.farthest = farthest;
  }

  /** The distance of the best match at one probe, or NaN. */
  float nearest() {
    return nearest;
  }

  float farthest() {
    return farthest;
  }

  float bestLag() {
    return lags.length == 0 ? Float.NaN : lags[0];
  }

  /** What followed the best match, so many steps later. */
  float best(int horizon) {
    return lags.length == 0 ? Float.NaN : after(lags[0], horizon);
  }

  /** The quantiles of what followed the matches. */
  float[] curve(int horizon) {
    float[] followed = new float[lags.length];
    for (int i = 0; i < lags.length; i++) {
      followed[i] = after(lags[i], horizon);
    }
    return QuantileGrid.ofKnown(followed);
  }

  /** A match that is nearer than the horizon is taken to repeat. */
  private float after(int lag, int horizon) {
    return values[
        values.length - 1 - (horizon <= lag ? lag - horizon : Math.floorMod(-horizon, lag))];
  }
}
