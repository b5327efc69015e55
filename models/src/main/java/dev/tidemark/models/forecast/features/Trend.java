package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.storage.FloatArrays;

/**
 * The slope of a series' daily means. Both numbers are NaN before its second whole day.
 *
 * @param perDay the median change from a week before, over seven; at first from the day before
 * @param steadiness the changes' sum over the sum of their sizes: 1 if all rise, and -1 if all fall
 * @param days how many changes there are
 */
record Trend(float perDay, float steadiness, int days) {
  private static final int WINDOW = 56;

  static Trend of(PeriodMeans days) {
    Trend weekly = over(StepClock.DAYS, days);
    return weekly.days >= 3 ? weekly : over(1, days);
  }

  private static Trend over(int lag, PeriodMeans days) {
    float[] changes = new float[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
      long day = days.open() - 1 - i;
      changes[i] = (days.get(day) - days.get(day - lag)) / lag;
    }
    int count = FloatArrays.compact(changes);
    float sum = 0;
    float sizes = 0;
    for (int i = 0; i < count; i++) {
      sum += changes[i];
      sizes += Math.abs(changes[i]);
    }
    return new Trend(FloatSort.median(changes, count), sum / sizes, count);
  }
}
