package dev.tidemark.models.forecast.features;

import dev.tidemark.models.forecast.features.InputTable.Rows;
import dev.tidemark.models.numeric.QuantileGrid;

/** The anchors that are single values. */
final class PointAnchors {
  /** The rows of {@link #tracked}. */
  static final int TRACKED = 15;

  /** The rows of {@link #write}. Counting them takes a view, which needs both numbers. */
  static final int COUNT = 33;

  private PointAnchors() {}

  static void write(HorizonView h, Rows out) {
    tracked(h.series.clock, h.series.memory, h.series.season, h.target, h.season, out);
    out.add("floor", FeatureGroup.WEEK, h.series.floor);
    out.add("ceiling", FeatureGroup.WEEK, h.series.ceiling);
    out.add("day-high", FeatureGroup.DAY, h.series.quantiles.day[QuantileGrid.P95]);
    out.add("smooth-scaled", FeatureGroup.DAILY, scaled(h));
    out.add("last-week-exact", FeatureGroup.LAST_WEEK, h.season.lastWeekExact);
    out.add("highest", FeatureGroup.DAILY, h.season.highest);
    out.add(
        "last-by-similar-days",
        FeatureGroup.DAILY,
        h.series.last + h.season.similarMedian - h.series.season.similarMedian);
    out.add("profile", FeatureGroup.DAILY, h.profile);
    out.add(
        "last-by-profile",
        FeatureGroup.DAILY,
        h.profile + h.series.ewma.get(EwmaStats.ABOVE_PROFILE));
    out.add(
        "best-analog", FeatureGroup.ANALOGS, h.series.analogs.sustained().best(h.diffs.horizon));
    out.add(
        "earlier-weeks", FeatureGroup.WEEKS, h.weeks.median + h.series.ewma.hourShape(h.target));
    out.add(
        "earlier-weeks-corrected",
        FeatureGroup.WEEKS,
        h.weeks.smooth
            + h.series.ewma.hourShape(h.target)
            + h.series.ewma.getOrZero(EwmaStats.ABOVE_WEEKS_2D));
    out.add("earlier-weeks-trended", FeatureGroup.TREND, h.weeks.trended);
    out.add(
        "trend",
        FeatureGroup.TREND,
        h.series.last + h.days * h.series.memory.coarse.trend.perDay());
    out.add(
        "drift",
        FeatureGroup.TREND,
        h.series.last
            + Math.min(h.diffs.horizon, h.series.clock.day)
                * h.series.ewma.get(EwmaStats.DRIFT_8H));
    out.add("day-of-month", FeatureGroup.MONTH, h.weeks.smooth * h.date.month);
    out.add("year-ago-day", FeatureGroup.YEAR, h.weeks.smooth * h.date.yearDay);
    out.add("year-ago-week", FeatureGroup.YEAR, h.weeks.smooth * h.date.yearWeek);
  }

  /** The points whose errors a series stores, in this order. */
  static void tracked(
      StepClock clock,
      SeriesFeatureState series,
      SeasonalLagStats now,
      StepCalendar when,
      SeasonalLagStats then,
      Rows out) {
    EwmaStats ewma = series.ewma;
    float last = series.last();
    float minuteEffect = ewma.hourShape(when);
    out.add("last", FeatureGroup.LATEST, last);
    out.add("level-20m", FeatureGroup.RECENT, ewma.get(EwmaStats.LEVEL_20M) + minuteEffect);
    out.add("level-2h", FeatureGroup.RECENT, ewma.get(EwmaStats.LEVEL_2H) + minuteEffect);
    out.add(
        "last-by-minute",
        FeatureGroup.LATEST,
        last + minuteEffect - ewma.hourShape(clock.calendar(series.step)));
    out.add("last-by-day", FeatureGroup.DAILY, last + then.mean - now.mean);
    out.add("yesterday", FeatureGroup.YESTERDAY, then.yesterday);
    out.add("last-week", FeatureGroup.LAST_WEEK, then.lastWeek);
    out.add("median", FeatureGroup.DAILY, then.median);
    out.add(
        "smooth-corrected",
        FeatureGroup.DAILY,
        then.smooth + ewma.getOrZero(EwmaStats.ABOVE_SMOOTH_20M));
    out.add(
        "mean-corrected",
        FeatureGroup.DAILY,
        then.mean + ewma.getOrZero(EwmaStats.ABOVE_SMOOTH_2H));
    out.add("similar-days", FeatureGroup.DAILY, then.similarDays + minuteEffect);
    out.add(
        "similar-days-corrected",
        FeatureGroup.DAILY,
        then.similarDays + minuteEffect + ewma.getOrZero(EwmaStats.ABOVE_SIMILAR_2H));
    out.add(
        "weekday-corrected",
        FeatureGroup.LAST_WEEK,
        then.sameWeekday + minuteEffect + ewma.getOrZero(EwmaStats.ABOVE_WEEKDAY_2D));
    out.add("hourly-repeat", FeatureGroup.HOURLY, repeated(series, when.step, clock.hour));
    out.add(
        "periodic-repeat",
        FeatureGroup.HOURLY,
        repeated(series, when.step, series.quantiles.periodicity.period));
  }

  /** The usual value at the target, times how the last two hours compare with their usual ones. */
  private static float scaled(HorizonView horizon) {
    EwmaStats ewma = horizon.series.ewma;
    // Added to both, so that a night near zero doesn't make a large factor.
    float steadying = 0.2f * horizon.series.scale;
    float factor =
        (ewma.get(EwmaStats.LEVEL_2H) + steadying) / (ewma.get(EwmaStats.SMOOTH_2H) + steadying);
    return factor > 0 ? horizon.season.smooth * Math.min(4, factor) : Float.NaN;
  }

  /** The median of the last three values that lie a whole number of periods before the target. */
  private static float repeated(SeriesFeatureState series, long target, int period) {
    long latest = latestInPhase(series.step, target, period);
    float first = series.history.get(latest);
    float second = series.history.get(latest - period);
    float third = series.history.get(latest - 2L * period);
    float median = Math.max(Math.min(first, second), Math.min(Math.max(first, second), third));
    return !Float.isNaN(median) ? median : Float.isNaN(first) ? second : first;
  }

  private static long latestInPhase(long now, long target, int period) {
    return now - Math.floorMod(now - target, period);
  }
}
