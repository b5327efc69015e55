package dev.tidemark.models.forecast.features;

import static dev.tidemark.models.forecast.features.InputScaling.distance;
import static dev.tidemark.models.forecast.features.InputScaling.flag;
import static dev.tidemark.models.forecast.features.InputScaling.logFactor;
import static dev.tidemark.models.forecast.features.InputScaling.spread;

import dev.tidemark.models.forecast.features.InputTable.Rows;
import dev.tidemark.models.numeric.QuantileGrid;

/** The inputs of each horizon. To add one, add a row here and train a new prior. */
final class HorizonInputs {
  private static final int[] BAND_KNOTS = {QuantileGrid.P10, QuantileGrid.P50, QuantileGrid.P90};
  private static final String[] BAND_NAMES = {"p10", "p50", "p90"};

  private HorizonInputs() {}

  static void write(HorizonView h, Rows out) {
    analogs(h, out);
    weeksAndDates(h, out);
    atTheTarget(h, out);
    targetClock(h, out);
  }

  private static void analogs(HorizonView h, Rows out) {
    out.add(
        "run-at-target",
        FeatureGroup.RECENT,
        2 * spread(h.series.runs[0] + h.diffs.horizon, h.series.runs[2]));
    for (int i = 0; i < BAND_KNOTS.length; i++) {
      out.add(
          "analogs-", BAND_NAMES[i], FeatureGroup.ANALOGS, h.level(h.afterRecent[BAND_KNOTS[i]]));
      out.add(
          "long-analogs-",
          BAND_NAMES[i],
          FeatureGroup.ANALOGS,
          h.level(h.afterSustained[BAND_KNOTS[i]]));
    }
  }

  private static void weeksAndDates(HorizonView h, Rows out) {
    out.add("weeks-lowest", FeatureGroup.WEEKS, h.level(h.weeks.lowest));
    out.add("weeks-range", FeatureGroup.WEEKS, spread(h.weeks.highest - h.weeks.lowest, h.scale));
    out.add("weeks-known", FeatureGroup.OTHER, h.weeks.count / 2f);
    out.add("month-factor", FeatureGroup.MONTH, logFactor(h.date.month));
    out.add("month-factor-at-least", FeatureGroup.MONTH, logFactor(h.date.monthAtLeast));
    out.add("months-known", FeatureGroup.OTHER, h.date.months / 2f);
    out.add("year-known", FeatureGroup.OTHER, flag(!Float.isNaN(h.date.yearDay)));
  }

  private static void atTheTarget(HorizonView h, Rows out) {
    for (int anchor = 1; anchor < Anchors.POINTS; anchor++) {
      out.add(Anchors.name(anchor), Anchors.group(anchor), h.level(h.points[anchor]));
    }
    out.add("lowest", FeatureGroup.DAILY, h.level(h.season.lowest));
    out.add("similar-median", FeatureGroup.DAILY, h.level(h.season.similarMedian));
    out.add("smooth", FeatureGroup.DAILY, h.level(h.season.smooth));
    out.add(
        "median-over-week",
        FeatureGroup.DAILY,
        distance(h.season.median - h.series.quantiles.week[QuantileGrid.P50], h.scale));
    out.add(
        "usual-rise",
        FeatureGroup.DAILY,
        distance(h.season.smooth - h.series.season.smooth, h.scale));
    out.add(
        "minute-effect", FeatureGroup.HOURLY, distance(h.series.ewma.hourShape(h.target), h.scale));
    out.add("range", FeatureGroup.DAILY, spread(h.season.highest - h.season.lowest, h.scale));
    out.add("time-of-day-p10", FeatureGroup.DAILY, h.level(h.timeOfDay[QuantileGrid.P10]));
    out.add("time-of-day-p90", FeatureGroup.DAILY, h.level(h.timeOfDay[QuantileGrid.P90]));
    out.add("similar-hours-p50", FeatureGroup.DAILY, h.level(h.similarHours[QuantileGrid.P50]));
    out.add("similar-hours-p90", FeatureGroup.DAILY, h.level(h.similarHours[QuantileGrid.P90]));
    out.add(
        "similar-hours-width",
        FeatureGroup.DAILY,
        spread(h.similarHours[QuantileGrid.P90] - h.similarHours[QuantileGrid.P10], h.scale));
    out.add(
        "median-over-hours",
        FeatureGroup.DAILY,
        distance(h.season.median - h.similarHours[QuantileGrid.P50], h.scale));
    out.add("change-p50", FeatureGroup.TREND, distance(h.diffs.curve()[QuantileGrid.P50], h.scale));
    out.add(
        "change-width",
        FeatureGroup.VOLATILITY,
        spread(h.diffs.curve()[QuantileGrid.P90] - h.diffs.curve()[QuantileGrid.P10], h.scale));
    out.add(
        "change-p10",
        FeatureGroup.VOLATILITY,
        distance(h.diffs.curve()[QuantileGrid.P10], h.scale));
    out.add(
        "change-p98",
        FeatureGroup.VOLATILITY,
        distance(h.diffs.curve()[QuantileGrid.P98], h.scale));
    out.add("change-over-scale", FeatureGroup.VOLATILITY, spread(h.scale, h.series.scale));
    out.add("change-over-one-step", FeatureGroup.VOLATILITY, spread(h.scale, h.series.change));
  }

  private static void targetClock(HorizonView h, Rows out) {
    out.add("day-sin", FeatureGroup.CLOCK, h.target.clock[0]);
    out.add("day-cos", FeatureGroup.CLOCK, h.target.clock[1]);
    out.add("half-day-sin", FeatureGroup.CLOCK, h.target.clock[2]);
    out.add("half-day-cos", FeatureGroup.CLOCK, h.target.clock[3]);
    out.add("hour-sin", FeatureGroup.HOURLY, h.target.clock[4]);
    out.add("hour-cos", FeatureGroup.HOURLY, h.target.clock[5]);
    out.add("weekend", FeatureGroup.WEEKEND, flag(h.target.isWeekend()));
    out.add(
        "crosses-weekend",
        FeatureGroup.WEEKEND,
        flag(h.target.isWeekend() != h.series.now.isWeekend()));
    out.add("no-yesterday", FeatureGroup.OTHER, flag(Float.isNaN(h.season.yesterday)));
    out.add("no-last-week", FeatureGroup.OTHER, flag(Float.isNaN(h.season.lastWeek)));
    out.add("no-changes", FeatureGroup.OTHER, flag(Float.isNaN(h.diffs.curve()[QuantileGrid.P50])));
    out.add("log-hours", FeatureGroup.OTHER, spread(h.hours, 1));
    out.add("inverse-steps", FeatureGroup.OTHER, 2f / h.diffs.horizon);
    out.add("inverse-hours", FeatureGroup.OTHER, 2 / (1 + h.hours));
    out.add("saturating-hours", FeatureGroup.OTHER, 2 * h.hours / (12 + h.hours));
  }
}
