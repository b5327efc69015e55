package dev.tidemark.models.forecast.features;

import static dev.tidemark.models.forecast.features.InputScaling.distance;
import static dev.tidemark.models.forecast.features.InputScaling.flag;
import static dev.tidemark.models.forecast.features.InputScaling.logFactor;
import static dev.tidemark.models.forecast.features.InputScaling.spread;
import static dev.tidemark.models.forecast.features.InputScaling.squash;

import dev.tidemark.models.forecast.features.InputTable.Rows;
import dev.tidemark.models.numeric.QuantileGrid;
import java.util.stream.IntStream;

/** The inputs that all horizons share. To add one, add a row here and train a new prior. */
final class SeriesInputs {
  private static final int LAGS = 12;
  private static final int[] OUTLINE_KNOTS = {
    QuantileGrid.P02, QuantileGrid.P50, QuantileGrid.P90, QuantileGrid.TOP
  };
  private static final String[] OUTLINE_NAMES = {"p02", "p50", "p90", "p999"};
  private static final String[] CORRELATED_LAGS = {"1", "2", "3", "4", "hour", "period"};

  /** The steps back between which the series is averaged. */
  private static final int[] MEAN_EDGES = {1, 4, 8, 12, 16, 20, 24, 30, 36, 48, 72, 144};

  private static final String[] NUMERALS =
      IntStream.rangeClosed(0, MEAN_EDGES[MEAN_EDGES.length - 1])
          .mapToObj(Integer::toString)
          .toArray(String[]::new);

  private SeriesInputs() {}

  static void write(SeriesView s, Rows out) {
    levels(s, out);
    volatility(s, out);
    seasonality(s, out);
    periodicity(s, out);
    ageAndClock(s, out);
    range(s, out);
    analogs(s, out);
    earlierWeeks(s, out);
    trendAndDate(s, out);
  }

  private static void levels(SeriesView s, Rows out) {
    for (int lag = 1; lag <= LAGS; lag++) {
      out.add(
          "lag-",
          NUMERALS[lag],
          FeatureGroup.LATEST,
          s.nearLevel(s.memory.history.get(s.memory.step - lag)));
    }
    for (int i = 0; i < OUTLINE_KNOTS.length; i++) {
      int knot = OUTLINE_KNOTS[i];
      out.add("recent-", OUTLINE_NAMES[i], FeatureGroup.RECENT, s.nearLevel(s.recent[knot]));
      out.add("6h-", OUTLINE_NAMES[i], FeatureGroup.DAY, s.level(s.quantiles.sixHours[knot]));
      out.add("day-", OUTLINE_NAMES[i], FeatureGroup.DAY, s.level(s.quantiles.day[knot]));
      out.add("week-", OUTLINE_NAMES[i], FeatureGroup.WEEK, s.level(s.quantiles.week[knot]));
    }
    out.add("recent-width", FeatureGroup.VOLATILITY, s.width(s.recent));
    out.add("day-width", FeatureGroup.VOLATILITY, s.width(s.quantiles.day));
    out.add("week-width", FeatureGroup.VOLATILITY, s.width(s.quantiles.week));
    out.add("day-mean", FeatureGroup.DAY, s.level(s.ewma.get(EwmaStats.LEVEL_DAY)));
    out.add(
        "day-over-week",
        FeatureGroup.WEEK,
        distance(s.ewma.get(EwmaStats.LEVEL_DAY) - s.quantiles.week[QuantileGrid.P50], s.scale));
    out.add("above-zero", FeatureGroup.OTHER, distance(s.last, 8 * s.scale));
  }

  private static void volatility(SeriesView s, Rows out) {
    out.add(
        "change-20m", FeatureGroup.VOLATILITY, spread(s.ewma.get(EwmaStats.CHANGE_20M), s.change));
    out.add(
        "change-2h", FeatureGroup.VOLATILITY, spread(s.ewma.get(EwmaStats.CHANGE_2H), s.change));
    out.add("change-2d", FeatureGroup.VOLATILITY, spread(s.change, s.scale));
    out.add("unchanged-share", FeatureGroup.VOLATILITY, s.ewma.get(EwmaStats.UNCHANGED));
    out.add(
        "steps-unchanged",
        FeatureGroup.VOLATILITY,
        spread((float) (s.memory.step - s.memory.lastChange + 1), 1));
  }

  private static void seasonality(SeriesView s, Rows out) {
    out.add("above-smooth-20m", FeatureGroup.DAILY, residual(s, EwmaStats.ABOVE_SMOOTH_20M));
    out.add("above-smooth-2h", FeatureGroup.DAILY, residual(s, EwmaStats.ABOVE_SMOOTH_2H));
    out.add("above-similar-days-2h", FeatureGroup.DAILY, residual(s, EwmaStats.ABOVE_SIMILAR_2H));
    out.add("above-similar-days-8h", FeatureGroup.DAILY, residual(s, EwmaStats.ABOVE_SIMILAR_8H));
    out.add("above-weekday-8h", FeatureGroup.LAST_WEEK, residual(s, EwmaStats.ABOVE_WEEKDAY_8H));
    out.add("above-weekday-2d", FeatureGroup.LAST_WEEK, residual(s, EwmaStats.ABOVE_WEEKDAY_2D));
    out.add("now-yesterday", FeatureGroup.YESTERDAY, s.level(s.season.yesterday));
    out.add("now-median", FeatureGroup.DAILY, s.level(s.season.median));
    out.add("now-highest", FeatureGroup.DAILY, s.level(s.season.highest));
    out.add("now-similar-days", FeatureGroup.DAILY, s.level(s.season.similarDays));
    out.add("now-minute-effect", FeatureGroup.HOURLY, distance(s.ewma.hourShape(s.now), s.change));
    // Doubled, since a few percent of difference in error makes one anchor much the better.
    for (int anchor = 1; anchor < PointAnchors.TRACKED; anchor++) {
      out.add(
          "error-of-",
          Anchors.name(anchor),
          Anchors.group(anchor),
          2 * squash((s.memory.errors.get(anchor) - s.change) / (2 * s.change)));
    }
  }

  private static void periodicity(SeriesView s, Rows out) {
    for (int i = 0; i < CORRELATED_LAGS.length; i++) {
      out.add(
          "autocorrelation-",
          CORRELATED_LAGS[i],
          FeatureGroup.HOURLY,
          2 * s.quantiles.periodicity.correlations[i]);
    }
    out.add("period", FeatureGroup.HOURLY, spread(s.quantiles.periodicity.period, 12));
  }

  private static void ageAndClock(SeriesView s, Rows out) {
    out.add("week-filled", FeatureGroup.OTHER, spread(s.quantiles.weekCount, s.clock.week));
    out.add(
        "age",
        FeatureGroup.OTHER,
        spread(Math.min(s.memory.age(), 4 * s.clock.week), s.clock.week));
    out.add("gap", FeatureGroup.OTHER, spread((float) (s.memory.step - s.memory.previousStep), 1));
    out.add("step-length", FeatureGroup.OTHER, spread((float) s.clock.length, 300_000));
    out.add("now-day-sin", FeatureGroup.CLOCK, s.now.clock[0]);
    out.add("now-day-cos", FeatureGroup.CLOCK, s.now.clock[1]);
    out.add("now-weekend", FeatureGroup.WEEKEND, flag(s.now.isWeekend()));
  }

  private static void range(SeriesView s, Rows out) {
    out.add("range-size", FeatureGroup.WEEK, spread(s.ceiling - s.floor, s.scale));
    out.add("position", FeatureGroup.LATEST, s.position(s.last));
    for (int i = 1; i < MEAN_EDGES.length; i++) {
      int to = MEAN_EDGES[i];
      out.add(
          "position-to-lag-",
          NUMERALS[to],
          to <= 24 ? FeatureGroup.RECENT : FeatureGroup.DAY,
          s.position(s.mean(MEAN_EDGES[i - 1], to)));
    }
    for (int run = 0; run < Runs.COUNT; run++) {
      out.add("run-", NUMERALS[run], FeatureGroup.RECENT, spread(s.runs[run], 12));
    }
  }

  private static void analogs(SeriesView s, Rows out) {
    out.add(
        "analog-distance", FeatureGroup.ANALOGS, spread(s.analogs.recent().nearest(), s.change));
    out.add(
        "analogs-distance", FeatureGroup.ANALOGS, spread(s.analogs.recent().farthest(), s.change));
    out.add(
        "long-analog-distance",
        FeatureGroup.ANALOGS,
        spread(s.analogs.sustained().nearest(), s.scale));
    out.add(
        "long-analogs-distance",
        FeatureGroup.ANALOGS,
        spread(s.analogs.sustained().farthest(), s.scale));
    out.add("long-analog-lag", FeatureGroup.ANALOGS, spread(s.analogs.sustained().bestLag(), 100));
  }

  private static void earlierWeeks(SeriesView s, Rows out) {
    out.add("above-weeks-2h", FeatureGroup.WEEKS, residual(s, EwmaStats.ABOVE_WEEKS_2H));
    out.add("above-weeks-2d", FeatureGroup.WEEKS, residual(s, EwmaStats.ABOVE_WEEKS_2D));
    out.add(
        "off-weeks", FeatureGroup.WEEKS, 2 * spread(s.ewma.get(EwmaStats.OFF_WEEKS_2D), s.scale));
    out.add("above-profile-2h", FeatureGroup.DAILY, residual(s, EwmaStats.ABOVE_PROFILE_2H));
    out.add(
        "off-profile",
        FeatureGroup.DAILY,
        2 * spread(s.ewma.get(EwmaStats.OFF_PROFILE_2D), s.scale));
    out.add(
        "off-smooth", FeatureGroup.DAILY, 2 * spread(s.ewma.get(EwmaStats.OFF_SMOOTH_2D), s.scale));
    out.add(
        "off-last-week",
        FeatureGroup.LAST_WEEK,
        2 * spread(s.ewma.get(EwmaStats.OFF_LAST_WEEK_2D), s.scale));
  }

  private static void trendAndDate(SeriesView s, Rows out) {
    out.add("trend-steadiness", FeatureGroup.TREND, 2 * s.memory.coarse.trend.steadiness());
    out.add("trend-size", FeatureGroup.TREND, distance(s.memory.coarse.trend.perDay(), s.scale));
    out.add("trend-days", FeatureGroup.OTHER, s.memory.coarse.trend.days() / 28f);
    out.add(
        "drift-steadiness",
        FeatureGroup.TREND,
        distance(s.ewma.get(EwmaStats.DRIFT_8H), s.change / 4));
    out.add("now-month-factor", FeatureGroup.MONTH, logFactor(s.today.monthAtLeast));
  }

  /** A moving average of the series' distance from one of its profiles. */
  private static float residual(SeriesView s, int mean) {
    return distance(s.ewma.get(mean), s.scale);
  }
}
