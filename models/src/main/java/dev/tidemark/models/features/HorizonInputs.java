package dev.tidemark.models.features;

import static dev.tidemark.models.features.InputScaling.distance;
import static dev.tidemark.models.features.InputScaling.flag;
import static dev.tidemark.models.features.InputScaling.logFactor;
import static dev.tidemark.models.features.InputScaling.spread;

import dev.tidemark.models.features.InputTable.Rows;
import dev.tidemark.models.numeric.Curves;

/** The inputs of each horizon. To add one, add a row here and train a new prior. */
final class HorizonInputs {
  private static final int[] BAND_KNOTS = {Curves.P10, Curves.P50, Curves.P90};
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
        Driver.RECENT,
        2 * spread(h.series.runs[0] + h.diffs.horizon, h.series.runs[2]));
    for (int i = 0; i < BAND_KNOTS.length; i++) {
      out.add("analogs-", BAND_NAMES[i], Driver.ANALOGS, h.level(h.afterRecent[BAND_KNOTS[i]]));
      out.add(
          "long-analogs-", BAND_NAMES[i], Driver.ANALOGS, h.level(h.afterSustained[BAND_KNOTS[i]]));
    }
  }

  private static void weeksAndDates(HorizonView h, Rows out) {
    out.add("weeks-lowest", Driver.WEEKS, h.level(h.weeks.lowest));
    out.add("weeks-range", Driver.WEEKS, spread(h.weeks.highest - h.weeks.lowest, h.scale));
    out.add("weeks-known", Driver.OTHER, h.weeks.count / 2f);
    out.add("month-factor", Driver.MONTH, logFactor(h.date.month));
    out.add("month-factor-at-least", Driver.MONTH, logFactor(h.date.monthAtLeast));
    out.add("months-known", Driver.OTHER, h.date.months / 2f);
    out.add("year-known", Driver.OTHER, flag(!Float.isNaN(h.date.yearDay)));
  }

  private static void atTheTarget(HorizonView h, Rows out) {
    for (int anchor = 1; anchor < Anchors.POINTS; anchor++) {
      out.add(Anchors.name(anchor), Anchors.group(anchor), h.level(h.points[anchor]));
    }
    out.add("lowest", Driver.DAILY, h.level(h.season.lowest));
    out.add("similar-median", Driver.DAILY, h.level(h.season.similarMedian));
    out.add("smooth", Driver.DAILY, h.level(h.season.smooth));
    out.add(
        "median-over-week",
        Driver.DAILY,
        distance(h.season.median - h.series.quantiles.week[Curves.P50], h.scale));
    out.add(
        "usual-rise", Driver.DAILY, distance(h.season.smooth - h.series.season.smooth, h.scale));
    out.add("minute-effect", Driver.HOURLY, distance(h.series.ewma.hourShape(h.target), h.scale));
    out.add("range", Driver.DAILY, spread(h.season.highest - h.season.lowest, h.scale));
    out.add("time-of-day-p10", Driver.DAILY, h.level(h.timeOfDay[Curves.P10]));
    out.add("time-of-day-p90", Driver.DAILY, h.level(h.timeOfDay[Curves.P90]));
    out.add("similar-hours-p50", Driver.DAILY, h.level(h.similarHours[Curves.P50]));
    out.add("similar-hours-p90", Driver.DAILY, h.level(h.similarHours[Curves.P90]));
    out.add(
        "similar-hours-width",
        Driver.DAILY,
        spread(h.similarHours[Curves.P90] - h.similarHours[Curves.P10], h.scale));
    out.add(
        "median-over-hours",
        Driver.DAILY,
        distance(h.season.median - h.similarHours[Curves.P50], h.scale));
    out.add("change-p50", Driver.TREND, distance(h.diffs.curve()[Curves.P50], h.scale));
    out.add(
        "change-width",
        Driver.VOLATILITY,
        spread(h.diffs.curve()[Curves.P90] - h.diffs.curve()[Curves.P10], h.scale));
    out.add("change-p10", Driver.VOLATILITY, distance(h.diffs.curve()[Curves.P10], h.scale));
    out.add("change-p98", Driver.VOLATILITY, distance(h.diffs.curve()[Curves.P98], h.scale));
    out.add("change-over-scale", Driver.VOLATILITY, spread(h.scale, h.series.scale));
    out.add("change-over-one-step", Driver.VOLATILITY, spread(h.scale, h.series.change));
  }

  private static void targetClock(HorizonView h, Rows out) {
    out.add("day-sin", Driver.CLOCK, h.target.clock[0]);
    out.add("day-cos", Driver.CLOCK, h.target.clock[1]);
    out.add("half-day-sin", Driver.CLOCK, h.target.clock[2]);
    out.add("half-day-cos", Driver.CLOCK, h.target.clock[3]);
    out.add("hour-sin", Driver.HOURLY, h.target.clock[4]);
    out.add("hour-cos", Driver.HOURLY, h.target.clock[5]);
    out.add("weekend", Driver.WEEKEND, flag(h.target.isWeekend()));
    out.add(
        "crosses-weekend", Driver.WEEKEND, flag(h.target.isWeekend() != h.series.now.isWeekend()));
    out.add("no-yesterday", Driver.OTHER, flag(Float.isNaN(h.season.yesterday)));
    out.add("no-last-week", Driver.OTHER, flag(Float.isNaN(h.season.lastWeek)));
    out.add("no-changes", Driver.OTHER, flag(Float.isNaN(h.diffs.curve()[Curves.P50])));
    out.add("log-hours", Driver.OTHER, spread(h.hours, 1));
    out.add("inverse-steps", Driver.OTHER, 2f / h.diffs.horizon);
    out.add("inverse-hours", Driver.OTHER, 2 / (1 + h.hours));
    out.add("saturating-hours", Driver.OTHER, 2 * h.hours / (12 + h.hours));
  }
}
