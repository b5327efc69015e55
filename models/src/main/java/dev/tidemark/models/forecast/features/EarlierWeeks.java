package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.storage.FloatArrays;

/**
 * A series' means in one hour of the week, over the latest four weeks. Without data they are NaN.
 */
final class EarlierWeeks {
  /** How many weeks before the target the latest one is. */
  final int weeksBack;

  final int count;
  final float lowest;
  final float median;
  final float highest;

  /** The median, read between the hours, once each week has been carried along the trend. */
  final float trended;

  /** The median, read between the hours. */
  final float smooth;

  EarlierWeeks(StepCalendar when, CoarseHistory coarse) {
    weeksBack =
        (int) Math.max(0, when.localHour - coarse.hours.open()) / StepClock.HOURS_OF_WEEK + 1;
    float offCentre = when.hourOfDay - (int) when.hourOfDay - 0.5f;
    float[] means = new float[CoarseHistory.WEEKS];
    float[] between = new float[CoarseHistory.WEEKS];
    float[] carried = new float[CoarseHistory.WEEKS];
    for (int i = 0; i < means.length; i++) {
      long hour = when.localHour - (long) (weeksBack + i) * StepClock.HOURS_OF_WEEK;
      means[i] = coarse.hours.get(hour);
      float rise = coarse.hours.get(offCentre < 0 ? hour - 1 : hour + 1) - means[i];
      between[i] = means[i] + (Float.isNaN(rise) ? 0 : Math.abs(offCentre) * rise);
      carried[i] = between[i] + coarse.trend.perDay() * StepClock.DAYS * (weeksBack + i);
    }
    count = FloatArrays.compact(means);
    median = FloatSort.median(means, count);
    lowest = means[0];
    highest = means[Math.max(0, count - 1)];
    smooth = FloatSort.median(between, FloatArrays.compact(between));
    trended = FloatSort.median(carried, FloatArrays.compact(carried));
  }
}
