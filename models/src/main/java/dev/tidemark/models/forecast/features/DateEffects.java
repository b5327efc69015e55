package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.storage.FloatArrays;

/** How a day's date has mattered: as factors on an ordinary day, which are NaN where unknown. */
final class DateEffects {
  private static final int MONTHS = 3;

  /** Fifty-two weeks, which keeps the weekday. */
  private static final int YEAR = 364;

  /**
   * The median, over the latest three months, of this day of the month against the weeks around it.
   */
  final float month;

  /** The one of those factors that is nearest to 1, or 1 if they lie on both sides of it. */
  final float monthAtLeast;

  final int months;

  /** This day a year ago, against the weeks that then lay as far back as the latest four do now. */
  final float yearDay;

  /** The same for the week around the day. */
  final float yearWeek;

  DateEffects(StepCalendar when, PeriodMeans days, int weeksBack) {
    float[] factors = new float[MONTHS];
    int count = 0;
    for (int i = 0; i < when.earlierMonths.length && count < MONTHS; i++) {
      long day = when.earlierMonths[i];
      float factor =
          Float.isNaN(days.get(day))
              ? Float.NaN
              : ratio(days.get(day), median(days, day - 14, day - 7, day + 7, day + 14));
      if (!Float.isNaN(factor)) {
        factors[count++] = factor;
      }
    }
    months = count;
    month = FloatSort.median(factors, count);
    monthAtLeast = count == 0 ? Float.NaN : Math.max(factors[0], Math.min(1, factors[count - 1]));
    long yearAgo = when.localDay() - YEAR;
    yearDay = yearFactor(days, yearAgo, weeksBack);
    float[] week = FloatArrays.unknown(StepClock.DAYS);
    for (int i = 0; i < week.length && !Float.isNaN(yearDay); i++) {
      week[i] = yearFactor(days, yearAgo + i - 3, weeksBack);
    }
    yearWeek = FloatSort.median(week, FloatArrays.compact(week));
  }

  private static float yearFactor(PeriodMeans days, long day, int weeksBack) {
    long latest = day - 7L * weeksBack;
    return Float.isNaN(days.get(day))
        ? Float.NaN
        : ratio(days.get(day), median(days, latest, latest - 7, latest - 14, latest - 21));
  }

  private static float median(PeriodMeans days, long... which) {
    float[] means = new float[which.length];
    for (int i = 0; i < means.length; i++) {
      means[i] = days.get(which[i]);
    }
    return FloatSort.median(means, FloatArrays.compact(means));
  }

  /** A factor of more than 20 says that the ordinary days are idle, and not how much to expect. */
  private static float ratio(float day, float ordinary) {
    return day >= 0 && ordinary > 0 ? Math.min(20, day / ordinary) : Float.NaN;
  }
}
