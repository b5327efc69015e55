package dev.tidemark.models.features;

import dev.tidemark.models.numeric.Curves;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Baseline forecasts of one future step, which are the experts of the network's mixture. The
 * network outputs mixture weights and not a value, so it works from the first day. A baseline that
 * has too little history is NaN.
 */
public final class Anchors {
  /** The points whose errors a series stores, in this order. */
  private static final List<Input<Target>> TRACKED_TABLE =
      List.of(
          new Input<>("last", Driver.LATEST, t -> t.last),
          new Input<>(
              "level-20m", Driver.RECENT, t -> t.ewma().get(EwmaStats.LEVEL_20M) + t.minuteEffect),
          new Input<>(
              "level-2h", Driver.RECENT, t -> t.ewma().get(EwmaStats.LEVEL_2H) + t.minuteEffect),
          new Input<>(
              "last-by-minute",
              Driver.LATEST,
              t ->
                  t.last + t.minuteEffect - t.ewma().hourShape(t.timeline.calendar(t.series.step))),
          new Input<>("last-by-day", Driver.DAILY, t -> t.last + t.then.mean - t.now.mean),
          new Input<>("yesterday", Driver.YESTERDAY, t -> t.then.yesterday),
          new Input<>("last-week", Driver.LAST_WEEK, t -> t.then.lastWeek),
          new Input<>("median", Driver.DAILY, t -> t.then.median),
          new Input<>(
              "smooth-corrected",
              Driver.DAILY,
              t -> t.then.smooth + t.ewma().getOrZero(EwmaStats.ABOVE_SMOOTH_20M)),
          new Input<>(
              "mean-corrected",
              Driver.DAILY,
              t -> t.then.mean + t.ewma().getOrZero(EwmaStats.ABOVE_SMOOTH_2H)),
          new Input<>("similar-days", Driver.DAILY, t -> t.then.similarDays + t.minuteEffect),
          new Input<>(
              "similar-days-corrected",
              Driver.DAILY,
              t ->
                  t.then.similarDays
                      + t.minuteEffect
                      + t.ewma().getOrZero(EwmaStats.ABOVE_SIMILAR_2H)),
          new Input<>(
              "weekday-corrected",
              Driver.LAST_WEEK,
              t ->
                  t.then.sameWeekday
                      + t.minuteEffect
                      + t.ewma().getOrZero(EwmaStats.ABOVE_WEEKDAY_2D)),
          new Input<>(
              "hourly-repeat", Driver.HOURLY, t -> repeated(t.series, t.step, t.timeline.hour)),
          new Input<>(
              "periodic-repeat",
              Driver.HOURLY,
              t -> repeated(t.series, t.step, t.series.quantiles.periodicity.period)));

  private static final List<Input<HorizonView>> UNTRACKED_TABLE =
      List.of(
          new Input<>("floor", Driver.WEEK, h -> h.series.floor),
          new Input<>("ceiling", Driver.WEEK, h -> h.series.ceiling),
          new Input<>("day-high", Driver.DAY, h -> h.series.quantiles.day[Curves.P95]),
          new Input<>("smooth-scaled", Driver.DAILY, Anchors::scaled),
          new Input<>("last-week-exact", Driver.LAST_WEEK, h -> h.season.lastWeekExact),
          new Input<>("highest", Driver.DAILY, h -> h.season.highest),
          new Input<>(
              "last-by-similar-days",
              Driver.DAILY,
              h -> h.series.last + h.season.similarMedian - h.series.season.similarMedian),
          new Input<>("profile", Driver.DAILY, h -> h.profile),
          new Input<>(
              "last-by-profile",
              Driver.DAILY,
              h -> h.profile + h.series.ewma.get(EwmaStats.ABOVE_PROFILE)),
          new Input<>(
              "best-analog",
              Driver.ANALOGS,
              h -> h.series.analogs.sustained().best(h.diffs.horizon)),
          new Input<>(
              "earlier-weeks",
              Driver.WEEKS,
              h -> h.weeks.median + h.series.ewma.hourShape(h.target)),
          new Input<>(
              "earlier-weeks-corrected",
              Driver.WEEKS,
              h ->
                  h.weeks.smooth
                      + h.series.ewma.hourShape(h.target)
                      + h.series.ewma.getOrZero(EwmaStats.ABOVE_WEEKS_2D)),
          new Input<>("earlier-weeks-trended", Driver.TREND, h -> h.weeks.trended),
          new Input<>(
              "trend",
              Driver.TREND,
              h -> h.series.last + h.days * h.series.memory.coarse.trend.perDay()),
          new Input<>(
              "drift",
              Driver.TREND,
              h ->
                  h.series.last
                      + Math.min(h.diffs.horizon, h.series.timeline.day)
                          * h.series.ewma.get(EwmaStats.DRIFT_8H)),
          new Input<>("day-of-month", Driver.MONTH, h -> h.weeks.smooth * h.date.month),
          new Input<>("year-ago-day", Driver.YEAR, h -> h.weeks.smooth * h.date.yearDay),
          new Input<>("year-ago-week", Driver.YEAR, h -> h.weeks.smooth * h.date.yearWeek));

  private static final List<Input<?>> POINT_TABLE =
      Stream.<Input<?>>concat(TRACKED_TABLE.stream(), UNTRACKED_TABLE.stream()).toList();

  private static final List<String> CURVE_NAMES =
      List.of(
          "naive",
          "week",
          "day",
          "recent",
          "time-of-day",
          "analogs",
          "long-analogs",
          "similar-hours");
  private static final List<Driver> CURVE_GROUPS =
      List.of(
          Driver.LATEST,
          Driver.WEEK,
          Driver.DAY,
          Driver.RECENT,
          Driver.DAILY,
          Driver.ANALOGS,
          Driver.ANALOGS,
          Driver.DAILY);

  static final int TRACKED = TRACKED_TABLE.size();

  /** How many baselines are single values. */
  public static final int POINTS = POINT_TABLE.size();

  /** How many baselines are whole curves. */
  public static final int CURVES = CURVE_NAMES.size();

  /** The curve of the last value plus the past week's changes. */
  public static final int NAIVE = 0;

  /** The curve of the past week's values. */
  public static final int WEEK = 1;

  static final int DAY = 2;
  static final int RECENT = 3;
  static final int TIME_OF_DAY = 4;
  static final int ANALOGS = 5;
  static final int LONG_ANALOGS = 6;
  static final int SIMILAR_HOURS = 7;

  // The points that stand for their groups in rules.
  static final int YESTERDAY = pointNamed("yesterday");
  static final int LAST_WEEK = pointNamed("last-week");
  static final int MEDIAN = pointNamed("median");
  static final int HOURLY_REPEAT = pointNamed("hourly-repeat");
  static final int EARLIER_WEEKS = pointNamed("earlier-weeks");

  static final int DRIFT = pointNamed("drift");
  static final int LAST_BY_SIMILAR_DAYS = pointNamed("last-by-similar-days");

  /** A series, and the step that is forecast. */
  private record Target(
      Timeline timeline,
      SeriesMemory series,
      long step,
      float last,
      float minuteEffect,
      SeasonalLagStats now,
      SeasonalLagStats then) {
    EwmaStats ewma() {
      return series.ewma;
    }
  }

  private Anchors() {}

  /** Of a point or, counting on from the points, of a curve. */
  static String name(int anchor) {
    return anchor < POINTS
        ? POINT_TABLE.get(anchor).name()
        : CURVE_NAMES.get(anchor - POINTS) + "-curve";
  }

  private static int pointNamed(String name) {
    return IntStream.range(0, POINTS)
        .filter(point -> name(point).equals(name))
        .findFirst()
        .orElseThrow();
  }

  static Driver group(int anchor) {
    return anchor < POINTS ? POINT_TABLE.get(anchor).group() : CURVE_GROUPS.get(anchor - POINTS);
  }

  /** A name for each value of {@link Outlook#anchors}. */
  static List<String> valueNames() {
    return Stream.concat(
            POINT_TABLE.stream().map(Input::name),
            CURVE_NAMES.stream()
                .flatMap(
                    curve ->
                        IntStream.range(0, Curves.KNOTS)
                            .mapToObj(knot -> curve + "-" + Curves.level(knot))))
        .toList();
  }

  static float[] tracked(
      Timeline timeline,
      SeriesMemory series,
      SeasonalLagStats now,
      StepCalendar when,
      SeasonalLagStats then) {
    Target target =
        new Target(
            timeline, series, when.step, series.last(), series.ewma.hourShape(when), now, then);
    float[] points = new float[TRACKED];
    for (int point = 0; point < TRACKED; point++) {
      points[point] = TRACKED_TABLE.get(point).computation().of(target);
    }
    return points;
  }

  /** The tracked points, followed by the others. */
  static float[] points(float[] tracked, HorizonView horizon) {
    float[] points = Arrays.copyOf(tracked, POINTS);
    for (int point = TRACKED; point < POINTS; point++) {
      points[point] = UNTRACKED_TABLE.get(point - TRACKED).computation().of(horizon);
    }
    return points;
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
  private static float repeated(SeriesMemory series, long target, int period) {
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
