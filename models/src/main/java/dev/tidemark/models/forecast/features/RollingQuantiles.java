package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** Statistics of the last six hours, day and week. They move slowly, so they are taken seldom. */
final class RollingQuantiles {
  float[] sixHours = FloatArrays.unknown(QuantileGrid.KNOTS);
  float[] day = FloatArrays.unknown(QuantileGrid.KNOTS);
  float[] week = FloatArrays.unknown(QuantileGrid.KNOTS);
  PeriodDetector periodicity = PeriodDetector.none();

  /** Steps with data in the last week. */
  int weekCount;

  private long dayTaken;
  private long weekTaken;

  /**
   * Takes afresh what has grown old: the day hourly, the week every eleven hours, and both more
   * often while there is little data.
   */
  void update(
      StepClock clock,
      History history,
      long now,
      int age,
      float typicalChange,
      List<HorizonDiffStats> diffs) {
    weekCount++;
    int refreshInterval = Math.max(1, weekCount / 8);
    if (now - dayTaken >= Math.min(clock.hour, refreshInterval)) {
      dayTaken = now;
      sixHours = history.curve(now, Math.min(age, 6 * clock.hour));
      day = history.curve(now, Math.min(age, clock.day));
    }
    if (now - weekTaken >= Math.min(11 * clock.hour, refreshInterval)) {
      weekTaken = now;
      float[] values = history.slice(now, Math.min(age, clock.week));
      for (HorizonDiffStats horizon : diffs) {
        horizon.refresh(history.slice(now - horizon.horizon, values.length), values);
      }
      week = QuantileGrid.ofKnown(values);
      weekCount = FloatArrays.compact(values);
      periodicity =
          weekCount < 12
              ? PeriodDetector.none()
              : PeriodDetector.of(history, now, clock.hour, typicalChange);
    }
  }

  void write(DataOutput out) throws IOException {
    FloatArrays.write(out, sixHours);
    FloatArrays.write(out, day);
    FloatArrays.write(out, week);
    periodicity.write(out);
    out.writeInt(weekCount);
    out.writeLong(dayTaken);
    out.writeLong(weekTaken);
  }

  static RollingQuantiles read(DataInput in) throws IOException {
    RollingQuantiles quantiles = new RollingQuantiles();
    quantiles.sixHours = FloatArrays.read(in);
    quantiles.day = FloatArrays.read(in);
    quantiles.week = FloatArrays.read(in);
    quantiles.periodicity = PeriodDetector.read(in);
    quantiles.weekCount = in.readInt();
    quantiles.dayTaken = in.readLong();
    quantiles.weekTaken = in.readLong();
    return quantiles;
  }
}
