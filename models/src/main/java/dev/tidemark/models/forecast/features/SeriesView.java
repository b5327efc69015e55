package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.QuantileGrid;

/** One series at the step that it has just observed: all that its inputs are computed from. */
final class SeriesView {
  private static final int RECENT_STEPS = 24;

  final StepClock clock;
  final SeriesFeatureState memory;
  final EwmaStats ewma;
  final RollingQuantiles quantiles;
  final StepCalendar now;
  final SeriesFeatureState.Seasons seasons;
  final SeasonalLagStats season;
  final float last;

  /** The usual distance from the day's level. */
  final float scale;

  /** The usual change from one step to the next. */
  final float change;

  /** The quantiles of the last 24 steps. */
  final float[] recent;

  /** It ends with the past week's values, or the latest of them where steps are short. */
  private final float[] values;

  private final int oldest;

  final AnalogSearch.Matches analogs;

  /** The lowest and the highest that the series usually goes. */
  final float floor;

  final float ceiling;

  /** Of the stretches above and below the middle of that range. */
  final float[] runs;

  final DateEffects today;

  SeriesView(StepClock clock, SeriesFeatureState memory) {
    this.clock = clock;
    this.memory = memory;
    ewma = memory.ewma;
    quantiles = memory.quantiles;
    now = clock.calendar(memory.step);
    seasons = memory.takeSeasons(clock);
    season = seasons.now();
    last = memory.last();
    scale = ewma.scale();
    change = ewma.typicalChange();
    recent = memory.history.curve(memory.step, RECENT_STEPS);
    int size = Math.min(memory.age(), Math.min(clock.week, AnalogSearch.LAGS));
    values = clock.analogSearch.load(memory.history, memory.step, size);
    oldest = values.length - size;
    analogs = clock.analogSearch.find(scale);
    floor =
        Math.min(
            quantiles.week[QuantileGrid.P02],
            Math.min(quantiles.day[QuantileGrid.P02], recent[QuantileGrid.P10]));
    ceiling =
        Math.max(
            quantiles.week[QuantileGrid.P98 + 1],
            Math.max(quantiles.day[QuantileGrid.P98], recent[QuantileGrid.P90]));
    runs = Runs.of(values, oldest, (floor + ceiling) / 2);
    today = new DateEffects(now, memory.coarse.days, 1);
  }

  /** A value's distance from the last one, in the series' scale. */
  float level(float value) {
    return InputScaling.distance(value - last, scale);
  }

  /** The same, in usual changes, for values that lie close to it. */
  float nearLevel(float value) {
    return InputScaling.distance(value - last, change);
  }

  /** The width of a curve from its 10th to its 90th percentile. */
  float width(float[] curve) {
    return InputScaling.spread(curve[QuantileGrid.P90] - curve[QuantileGrid.P10], scale);
  }

  /** Where a value lies in the usual range, from -1 at the floor to 1 at the ceiling. */
  float position(float value) {
    return Math.max(-2, Math.min(2, (2 * value - floor - ceiling) / (ceiling - floor)));
  }

  /** The mean of the known values from so many steps back up to, and without, so many. */
  float mean(int from, int to) {
    float sum = 0;
    int count = 0;
    for (int i = Math.max(oldest, values.length - to); i < values.length - from; i++) {
      if (!Float.isNaN(values[i])) {
        sum += values[i];
        count++;
      }
    }
    return sum / count;
  }
}
