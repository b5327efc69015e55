package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.EwmaArray;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A series' running means: of its level, its changes, and its distance from its profiles. */
final class EwmaStats {
  static final int LEVEL_20M = 0;
  static final int LEVEL_2H = 1;
  static final int LEVEL_DAY = 2;
  static final int DEVIATION = 3;
  static final int CHANGE_20M = 4;
  static final int CHANGE_2H = 5;
  static final int CHANGE_2D = 6;
  static final int UNCHANGED = 7;
  static final int ABOVE_SMOOTH_20M = 8;
  static final int ABOVE_SMOOTH_2H = 9;
  static final int ABOVE_SIMILAR_2H = 10;
  static final int ABOVE_SIMILAR_8H = 11;
  static final int ABOVE_WEEKDAY_8H = 12;
  static final int ABOVE_WEEKDAY_2D = 13;
  static final int ABOVE_WEEKS_2H = 14;
  static final int ABOVE_WEEKS_2D = 15;
  static final int OFF_WEEKS_2D = 16;
  static final int OFF_SMOOTH_2D = 17;
  static final int OFF_LAST_WEEK_2D = 18;
  static final int SMOOTH_2H = 19;
  static final int DRIFT_8H = 20;
  static final int ABOVE_PROFILE = 21;
  static final int ABOVE_PROFILE_2H = 22;
  static final int OFF_PROFILE_2D = 23;
  private static final int SIZE = 24;

  private static final float SMALLEST_SCALE = 1e-20f;
  private static final float HOURLY_RATE = EwmaArray.rate(48);

  private EwmaArray means = new EwmaArray(SIZE);

  /** How far each step of the hour lies above the hour's mean. */
  private EwmaArray hourShape = new EwmaArray(60);

  void observe(
      StepClock clock,
      History history,
      StepCalendar now,
      float previous,
      SeasonalLagStats season,
      EarlierWeeks weeks,
      float profile) {
    float value = history.get(now.step);
    float change = Math.abs(value - previous);
    means.add(DEVIATION, Math.abs(value - means.get(LEVEL_DAY)), clock.twoDayRate);
    means.add(LEVEL_DAY, value, clock.dayRate);
    means.add(CHANGE_20M, change, clock.twentyMinuteRate);
    means.add(CHANGE_2H, change, clock.twoHourRate);
    means.add(CHANGE_2D, change, clock.twoDayRate);
    means.add(UNCHANGED, change == 0 ? 1 : 0, clock.eightHourRate);
    means.add(LEVEL_20M, value, clock.twentyMinuteRate);
    means.add(LEVEL_2H, value, clock.twoHourRate);
    float plain = value - hourShape(now);
    means.add(ABOVE_SMOOTH_20M, value - season.smooth, clock.twentyMinuteRate);
    means.add(ABOVE_SMOOTH_2H, value - season.smooth, clock.twoHourRate);
    means.add(ABOVE_SIMILAR_2H, plain - season.similarDays, clock.twoHourRate);
    means.add(ABOVE_SIMILAR_8H, plain - season.similarDays, clock.eightHourRate);
    means.add(ABOVE_WEEKDAY_8H, plain - season.sameWeekday, clock.eightHourRate);
    means.add(ABOVE_WEEKDAY_2D, plain - season.sameWeekday, clock.twoDayRate);
    means.add(ABOVE_WEEKS_2H, plain - weeks.smooth, clock.twoHourRate);
    means.add(ABOVE_WEEKS_2D, plain - weeks.smooth, clock.twoDayRate);
    means.add(OFF_WEEKS_2D, Math.abs(plain - weeks.smooth), clock.twoDayRate);
    means.add(OFF_SMOOTH_2D, Math.abs(value - season.smooth), clock.twoDayRate);
    means.add(OFF_LAST_WEEK_2D, Math.abs(value - season.lastWeekExact), clock.twoDayRate);
    means.add(ABOVE_PROFILE, value - profile, 1);
    means.add(ABOVE_PROFILE_2H, value - profile, clock.twoHourRate);
    means.add(OFF_PROFILE_2D, Math.abs(value - profile), clock.twoDayRate);
    means.add(SMOOTH_2H, season.smooth, clock.twoHourRate);
    means.add(DRIFT_8H, value - previous, clock.eightHourRate);
    learnHourShape(clock, history, now.step);
  }

  /** Sets the step half an hour ago against the hour around it, which a trend doesn't bias. */
  private void learnHourShape(StepClock clock, History history, long now) {
    int stride = Math.max(1, clock.hour / 60);
    float[] hour = new float[clock.hour / stride];
    int count = history.collect(now, stride, hour);
    float sum = 0;
    for (int i = 0; i < count; i++) {
      sum += hour[i];
    }
    StepCalendar middle = clock.calendar(now - clock.hour / 2);
    float usual = hourShape(middle);
    float limit = 3 * typicalChange();
    float surprise = history.get(middle.step) - sum / count - usual;
    hourShape.add(
        middle.slotOfHour, usual + Math.max(-limit, Math.min(limit, surprise)), HOURLY_RATE);
  }

  float get(int index) {
    return means.get(index);
  }

  float getOrZero(int index) {
    return means.getOr(index, 0);
  }

  float hourShape(StepCalendar when) {
    return hourShape.getOr(when.slotOfHour, 0);
  }

  /** The usual distance from the day's level; never zero. Inputs are measured in it. */
  float scale() {
    return Math.max(
        Math.max(getOrZero(DEVIATION), 0.001f * Math.abs(get(LEVEL_DAY))), SMALLEST_SCALE);
  }

  /** The usual change from one step to the next; never zero. */
  float typicalChange() {
    return Math.max(getOrZero(CHANGE_2D), 0.02f * scale());
  }

  void write(DataOutput out) throws IOException {
    means.write(out);
    hourShape.write(out);
  }

  static EwmaStats read(DataInput in) throws IOException {
    EwmaStats ewma = new EwmaStats();
    ewma.means = EwmaArray.read(in).extendedTo(SIZE);
    ewma.hourShape = EwmaArray.read(in);
    return ewma;
  }
}
