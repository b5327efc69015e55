package dev.tidemark.models.features;

import static dev.tidemark.models.features.InputScaling.distance;
import static dev.tidemark.models.features.InputScaling.flag;
import static dev.tidemark.models.features.InputScaling.logFactor;
import static dev.tidemark.models.features.InputScaling.spread;
import static dev.tidemark.models.features.InputScaling.squash;

import dev.tidemark.models.numeric.Curves;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Every input of the network, with its name, group and computation. To add one, add a row here and
 * train a new prior.
 */
final class InputTable {
  private static final int LAGS = 12;
  private static final int[] OUTLINE_KNOTS = {Curves.P02, Curves.P50, Curves.P90, Curves.TOP};
  private static final String[] OUTLINE_NAMES = {"p02", "p50", "p90", "p999"};

  private static final int[] BAND_KNOTS = {Curves.P10, Curves.P50, Curves.P90};
  private static final String[] BAND_NAMES = {"p10", "p50", "p90"};

  /** The steps back between which the series is averaged. */
  private static final int[] MEAN_EDGES = {1, 4, 8, 12, 16, 20, 24, 30, 36, 48, 72, 144};

  final List<Input<SeriesView>> series = new ArrayList<>();
  final List<Input<HorizonView>> horizon = new ArrayList<>();

  InputTable() {
    levels();
    volatility();
    seasonality();
    periodicity();
    ageAndClock();
    range();
    analogs();
    earlierWeeks();
    trend();
    dates();
    atTheTarget();
    targetClock();
  }

  private void levels() {
    IntStream.rangeClosed(1, LAGS)
        .forEach(
            lag ->
                series(
                    "lag-" + lag,
                    Driver.LATEST,
                    s -> s.nearLevel(s.memory.history.get(s.memory.step - lag))));
    for (int i = 0; i < OUTLINE_KNOTS.length; i++) {
      int knot = OUTLINE_KNOTS[i];
      series("recent-" + OUTLINE_NAMES[i], Driver.RECENT, s -> s.nearLevel(s.recent[knot]));
      series("6h-" + OUTLINE_NAMES[i], Driver.DAY, s -> s.level(s.quantiles.sixHours[knot]));
      series("day-" + OUTLINE_NAMES[i], Driver.DAY, s -> s.level(s.quantiles.day[knot]));
      series("week-" + OUTLINE_NAMES[i], Driver.WEEK, s -> s.level(s.quantiles.week[knot]));
    }
    series("recent-width", Driver.VOLATILITY, s -> s.width(s.recent));
    series("day-width", Driver.VOLATILITY, s -> s.width(s.quantiles.day));
    series("week-width", Driver.VOLATILITY, s -> s.width(s.quantiles.week));
    series("day-mean", Driver.DAY, s -> s.level(s.ewma.get(EwmaStats.LEVEL_DAY)));
    series(
        "day-over-week",
        Driver.WEEK,
        s -> distance(s.ewma.get(EwmaStats.LEVEL_DAY) - s.quantiles.week[Curves.P50], s.scale));
    series("above-zero", Driver.OTHER, s -> distance(s.last, 8 * s.scale));
  }

  private void volatility() {
    series(
        "change-20m", Driver.VOLATILITY, s -> spread(s.ewma.get(EwmaStats.CHANGE_20M), s.change));
    series("change-2h", Driver.VOLATILITY, s -> spread(s.ewma.get(EwmaStats.CHANGE_2H), s.change));
    series("change-2d", Driver.VOLATILITY, s -> spread(s.change, s.scale));
    series("unchanged-share", Driver.VOLATILITY, s -> s.ewma.get(EwmaStats.UNCHANGED));
    series(
        "steps-unchanged",
        Driver.VOLATILITY,
        s -> spread((float) (s.memory.step - s.memory.lastChange + 1), 1));
  }

  private void seasonality() {
    residual("above-smooth-20m", Driver.DAILY, EwmaStats.ABOVE_SMOOTH_20M);
    residual("above-smooth-2h", Driver.DAILY, EwmaStats.ABOVE_SMOOTH_2H);
    residual("above-similar-days-2h", Driver.DAILY, EwmaStats.ABOVE_SIMILAR_2H);
    residual("above-similar-days-8h", Driver.DAILY, EwmaStats.ABOVE_SIMILAR_8H);
    residual("above-weekday-8h", Driver.LAST_WEEK, EwmaStats.ABOVE_WEEKDAY_8H);
    residual("above-weekday-2d", Driver.LAST_WEEK, EwmaStats.ABOVE_WEEKDAY_2D);
    series("now-yesterday", Driver.YESTERDAY, s -> s.level(s.season.yesterday));
    series("now-median", Driver.DAILY, s -> s.level(s.season.median));
    series("now-highest", Driver.DAILY, s -> s.level(s.season.highest));
    series("now-similar-days", Driver.DAILY, s -> s.level(s.season.similarDays));
    series("now-minute-effect", Driver.HOURLY, s -> distance(s.ewma.hourShape(s.now), s.change));
    // Doubled, since a few percent of difference in error makes one anchor much the better.
    IntStream.range(1, Anchors.TRACKED)
        .forEach(
            anchor ->
                series(
                    "error-of-" + Anchors.name(anchor),
                    Anchors.group(anchor),
                    s -> 2 * squash((s.memory.errors.get(anchor) - s.change) / (2 * s.change))));
  }

  private void periodicity() {
    List<String> lags = List.of("1", "2", "3", "4", "hour", "period");
    IntStream.range(0, lags.size())
        .forEach(
            i ->
                series(
                    "autocorrelation-" + lags.get(i),
                    Driver.HOURLY,
                    s -> 2 * s.quantiles.periodicity.correlations[i]));
    series("period", Driver.HOURLY, s -> spread(s.quantiles.periodicity.period, 12));
  }

  private void ageAndClock() {
    series("week-filled", Driver.OTHER, s -> spread(s.quantiles.weekCount, s.timeline.week));
    series(
        "age",
        Driver.OTHER,
        s -> spread(Math.min(s.memory.age(), 4 * s.timeline.week), s.timeline.week));
    series("gap", Driver.OTHER, s -> spread((float) (s.memory.step - s.memory.previousStep), 1));
    series("step-length", Driver.OTHER, s -> spread((float) s.timeline.length, 300_000));
    series("now-day-sin", Driver.CLOCK, s -> s.now.clock[0]);
    series("now-day-cos", Driver.CLOCK, s -> s.now.clock[1]);
    series("now-weekend", Driver.WEEKEND, s -> flag(s.now.isWeekend()));
  }

  private void range() {
    series("range-size", Driver.WEEK, s -> spread(s.ceiling - s.floor, s.scale));
    series("position", Driver.LATEST, s -> s.position(s.last));
    for (int i = 1; i < MEAN_EDGES.length; i++) {
      int from = MEAN_EDGES[i - 1];
      int to = MEAN_EDGES[i];
      series(
          "position-to-lag-" + to,
          to <= 24 ? Driver.RECENT : Driver.DAY,
          s -> s.position(s.mean(from, to)));
    }
    IntStream.range(0, Runs.COUNT)
        .forEach(run -> series("run-" + run, Driver.RECENT, s -> spread(s.runs[run], 12)));
    horizon(
        "run-at-target",
        Driver.RECENT,
        h -> 2 * spread(h.series.runs[0] + h.diffs.horizon, h.series.runs[2]));
  }

  private void analogs() {
    series("analog-distance", Driver.ANALOGS, s -> spread(s.analogs.recent().nearest(), s.change));
    series(
        "analogs-distance", Driver.ANALOGS, s -> spread(s.analogs.recent().farthest(), s.change));
    series(
        "long-analog-distance",
        Driver.ANALOGS,
        s -> spread(s.analogs.sustained().nearest(), s.scale));
    series(
        "long-analogs-distance",
        Driver.ANALOGS,
        s -> spread(s.analogs.sustained().farthest(), s.scale));
    series("long-analog-lag", Driver.ANALOGS, s -> spread(s.analogs.sustained().bestLag(), 100));
    for (int i = 0; i < BAND_KNOTS.length; i++) {
      int knot = BAND_KNOTS[i];
      horizon("analogs-" + BAND_NAMES[i], Driver.ANALOGS, h -> h.level(h.afterRecent[knot]));
      horizon(
          "long-analogs-" + BAND_NAMES[i], Driver.ANALOGS, h -> h.level(h.afterSustained[knot]));
    }
  }

  private void earlierWeeks() {
    residual("above-weeks-2h", Driver.WEEKS, EwmaStats.ABOVE_WEEKS_2H);
    residual("above-weeks-2d", Driver.WEEKS, EwmaStats.ABOVE_WEEKS_2D);
    series("off-weeks", Driver.WEEKS, s -> 2 * spread(s.ewma.get(EwmaStats.OFF_WEEKS_2D), s.scale));
    residual("above-profile-2h", Driver.DAILY, EwmaStats.ABOVE_PROFILE_2H);
    series(
        "off-profile",
        Driver.DAILY,
        s -> 2 * spread(s.ewma.get(EwmaStats.OFF_PROFILE_2D), s.scale));
    series(
        "off-smooth", Driver.DAILY, s -> 2 * spread(s.ewma.get(EwmaStats.OFF_SMOOTH_2D), s.scale));
    series(
        "off-last-week",
        Driver.LAST_WEEK,
        s -> 2 * spread(s.ewma.get(EwmaStats.OFF_LAST_WEEK_2D), s.scale));
    horizon("weeks-lowest", Driver.WEEKS, h -> h.level(h.weeks.lowest));
    horizon("weeks-range", Driver.WEEKS, h -> spread(h.weeks.highest - h.weeks.lowest, h.scale));
    horizon("weeks-known", Driver.OTHER, h -> h.weeks.count / 2f);
  }

  private void trend() {
    series("trend-steadiness", Driver.TREND, s -> 2 * s.memory.coarse.trend.steadiness());
    series("trend-size", Driver.TREND, s -> distance(s.memory.coarse.trend.perDay(), s.scale));
    series("trend-days", Driver.OTHER, s -> s.memory.coarse.trend.days() / 28f);
    series(
        "drift-steadiness",
        Driver.TREND,
        s -> distance(s.ewma.get(EwmaStats.DRIFT_8H), s.change / 4));
  }

  private void dates() {
    series("now-month-factor", Driver.MONTH, s -> logFactor(s.today.monthAtLeast));
    horizon("month-factor", Driver.MONTH, h -> logFactor(h.date.month));
    horizon("month-factor-at-least", Driver.MONTH, h -> logFactor(h.date.monthAtLeast));
    horizon("months-known", Driver.OTHER, h -> h.date.months / 2f);
    horizon("year-known", Driver.OTHER, h -> flag(!Float.isNaN(h.date.yearDay)));
  }

  private void atTheTarget() {
    IntStream.range(1, Anchors.POINTS)
        .forEach(
            anchor ->
                horizon(
                    Anchors.name(anchor), Anchors.group(anchor), h -> h.level(h.points[anchor])));
    horizon("lowest", Driver.DAILY, h -> h.level(h.season.lowest));
    horizon("similar-median", Driver.DAILY, h -> h.level(h.season.similarMedian));
    horizon("smooth", Driver.DAILY, h -> h.level(h.season.smooth));
    horizon(
        "median-over-week",
        Driver.DAILY,
        h -> distance(h.season.median - h.series.quantiles.week[Curves.P50], h.scale));
    horizon(
        "usual-rise",
        Driver.DAILY,
        h -> distance(h.season.smooth - h.series.season.smooth, h.scale));
    horizon(
        "minute-effect", Driver.HOURLY, h -> distance(h.series.ewma.hourShape(h.target), h.scale));
    horizon("range", Driver.DAILY, h -> spread(h.season.highest - h.season.lowest, h.scale));
    horizon("time-of-day-p10", Driver.DAILY, h -> h.level(h.timeOfDay[Curves.P10]));
    horizon("time-of-day-p90", Driver.DAILY, h -> h.level(h.timeOfDay[Curves.P90]));
    horizon("similar-hours-p50", Driver.DAILY, h -> h.level(h.similarHours[Curves.P50]));
    horizon("similar-hours-p90", Driver.DAILY, h -> h.level(h.similarHours[Curves.P90]));
    horizon(
        "similar-hours-width",
        Driver.DAILY,
        h -> spread(h.similarHours[Curves.P90] - h.similarHours[Curves.P10], h.scale));
    horizon(
        "median-over-hours",
        Driver.DAILY,
        h -> distance(h.season.median - h.similarHours[Curves.P50], h.scale));
    horizon("change-p50", Driver.TREND, h -> distance(h.diffs.curve()[Curves.P50], h.scale));
    horizon(
        "change-width",
        Driver.VOLATILITY,
        h -> spread(h.diffs.curve()[Curves.P90] - h.diffs.curve()[Curves.P10], h.scale));
    horizon("change-p10", Driver.VOLATILITY, h -> distance(h.diffs.curve()[Curves.P10], h.scale));
    horizon("change-p98", Driver.VOLATILITY, h -> distance(h.diffs.curve()[Curves.P98], h.scale));
    horizon("change-over-scale", Driver.VOLATILITY, h -> spread(h.scale, h.series.scale));
    horizon("change-over-one-step", Driver.VOLATILITY, h -> spread(h.scale, h.series.change));
  }

  private void targetClock() {
    horizon("day-sin", Driver.CLOCK, h -> h.target.clock[0]);
    horizon("day-cos", Driver.CLOCK, h -> h.target.clock[1]);
    horizon("half-day-sin", Driver.CLOCK, h -> h.target.clock[2]);
    horizon("half-day-cos", Driver.CLOCK, h -> h.target.clock[3]);
    horizon("hour-sin", Driver.HOURLY, h -> h.target.clock[4]);
    horizon("hour-cos", Driver.HOURLY, h -> h.target.clock[5]);
    horizon("weekend", Driver.WEEKEND, h -> flag(h.target.isWeekend()));
    horizon(
        "crosses-weekend",
        Driver.WEEKEND,
        h -> flag(h.target.isWeekend() != h.series.now.isWeekend()));
    horizon("no-yesterday", Driver.OTHER, h -> flag(Float.isNaN(h.season.yesterday)));
    horizon("no-last-week", Driver.OTHER, h -> flag(Float.isNaN(h.season.lastWeek)));
    horizon("no-changes", Driver.OTHER, h -> flag(Float.isNaN(h.diffs.curve()[Curves.P50])));
    horizon("log-hours", Driver.OTHER, h -> spread(h.hours, 1));
    horizon("inverse-steps", Driver.OTHER, h -> 2f / h.diffs.horizon);
    horizon("inverse-hours", Driver.OTHER, h -> 2 / (1 + h.hours));
    horizon("saturating-hours", Driver.OTHER, h -> 2 * h.hours / (12 + h.hours));
  }

  /** A moving average of the series' distance from one of its profiles. */
  private void residual(String name, Driver group, int mean) {
    series(name, group, s -> distance(s.ewma.get(mean), s.scale));
  }

  /** Adds an input that all horizons share. */
  void series(String name, Driver group, Input.Computation<SeriesView> computation) {
    series.add(new Input<>(name, group, computation));
  }

  /** Adds an input of each horizon. */
  void horizon(String name, Driver group, Input.Computation<HorizonView> computation) {
    horizon.add(new Input<>(name, group, computation));
  }
}
