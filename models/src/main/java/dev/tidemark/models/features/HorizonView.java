package dev.tidemark.models.features;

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
  final float[] points;

  /** The usual change over the horizon. */
  final float scale;

  final float hours;
  final float days;

  HorizonView(SeriesView series, HorizonDiffStats diffs) {
    this.series = series;
    this.diffs = diffs;
    SeriesMemory memory = series.memory;
    target = series.timeline.calendar(memory.step + diffs.horizon);
    boolean next = diffs.horizon == 1;
    season = next ? memory.nextSeason : memory.season(series.timeline, target);
    weeks = new EarlierWeeks(target, memory.coarse);
    date = new DateEffects(target, memory.coarse.days, weeks.weeksBack);
    timeOfDay = season.curve(memory.history, Math.max(1, series.timeline.hour / 12));
    similarHours = memory.coarse.similarHours(target);
    profile = memory.coarse.profile.at(target);
    afterRecent = series.analogs.recent().curve(diffs.horizon);
    afterSustained = series.analogs.sustained().curve(diffs.horizon);
    scale = diffs.scale(series.scale);
    hours = (float) diffs.horizon / series.timeline.hour;
    days = (float) diffs.horizon / series.timeline.day;
    points =
        Anchors.points(
            next
                ? memory.nextAnchors
                : Anchors.tracked(series.timeline, memory, series.season, target, season),
            this);
  }

  /** A value's distance from the last one, in the horizon's scale. */
  float level(float value) {
    return InputScaling.distance(value - series.last, scale);
  }
}
