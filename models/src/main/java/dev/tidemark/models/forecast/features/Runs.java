package dev.tidemark.models.forecast.features;

import dev.tidemark.models.storage.FloatArrays;

/**
 * The lengths of a series' latest stretches above and below a level, in steps, the present one
 * first.
 */
final class Runs {
  static final int COUNT = 4;
  private static final int WINDOW = 576;

  private Runs() {}

  /** The one that the window cuts off counts up to there, and any before it are NaN. */
  static float[] of(float[] values, int oldest, float level) {
    float[] lengths = FloatArrays.unknown(COUNT);
    int run = 0;
    int end = values.length - 1;
    boolean above = values[end] > level;
    int at = end;
    for (; at >= Math.max(oldest, values.length - WINDOW) && run < COUNT; at--) {
      if (above ? values[at] <= level : values[at] > level) {
        lengths[run++] = end - at;
        end = at;
        above = !above;
      }
    }
    if (run < COUNT) {
      lengths[run] = end - at;
    }
    return lengths;
  }
}
