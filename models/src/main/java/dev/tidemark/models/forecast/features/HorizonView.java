package dev.tidemark.models.forecast.features;

import dev.tidemark.models.series.SeriesKind;
import java.time.Duration;
import java.time.ZoneOffset;

/** One horizon of a series: all that its inputs are computed from. */
final class HorizonView {
  final SeriesView series;
  final HorizonDiffStats diffs;
  final StepCalendar target;

  /** What earlier days did at the target time. */
  final SeasonalLagStats season;

  final EarlierWeeks weeks;
  final DateEffects date;

  /** The quantiles of the past week's values around the target's time of day. */
  final float[] timeOfDay;

  /**
   * The quantiles of its hour's means, on four weeks of days that are working days or weekend as
   * its own is.
   */
  final float[] similarHours;

  /** The mean at that time of day, over weeks. */
  final float profile;

  /** The quantiles of what followed the analogs. */
  final float[] afterRecent;

  final float[] afterSustained;

  /** The point anchors, in the series' unit. */
  final float[] points = new float[PointAnchors.COUNT];

  /** The usual change over the horizon. */
  final float scale;

  final float hours;
  final float days;

  HorizonView(SeriesView series, HorizonDiffStats diffs) {
    this.series = series;
    this.diffs = diffs;
    SeriesFeatureState memory = series.memory;
    target = series.clock.calendar(memory.step + diffs.horizon);
    season = diffs.horizon == 1 ? series.seasons.next() : memory.season(series.clock, target);
    weeks = new EarlierWeeks(target, memory.coarse);
    date = new DateEffects(target, memory.coarse.days, weeks.weeksBack);
    timeOfDay = season.curve(memory.history, Math.max(1, series.clock.hour / 12));
    similarHours = memory.coarse.similarHours(target);
    profile = memory.coarse.profile.at(target);
    afterRecent = series.analogs.recent().curve(diffs.horizon);
    afterSustained = series.analogs.sustained().curve(diffs.horizon);
    scale = diffs.scale(series.scale);
    hours = (float) diffs.horizon / series.clock.hour;
    days = (float) diffs.horizon / series.clock.day;
    PointAnchors.write(this, new InputValues(points));
  }

  /** A view from which to read a table's names. */
  static HorizonView ofOneValue() {
    StepClock clock = new StepClock(Duration.ofHours(1).toMillis(), ZoneOffset.UTC);
    SeriesFeatureState memory = new SeriesFeatureState();
    memory.observe(clock, 0, 1, new int[] {1}, SeriesKind.ENTITY);
    return new HorizonView(new SeriesView(clock, memory), memory.diffs.get(0));
  }

  /** A value's distance from the last one, in the horizon's scale. */
  float level(float value) {
    return InputScaling.distance(value - series.last, scale);
  }
}
