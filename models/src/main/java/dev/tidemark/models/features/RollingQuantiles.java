package dev.tidemark.models.features;

import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.storage.Floats;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** Statistics of the last six hours, day and week. They move slowly, so they are taken seldom. */
final class RollingQuantiles {
  float[] sixHours = Floats.unknown(Curves.KNOTS);
  float[] day = Floats.unknown(Curves.KNOTS);
  float[] week = Floats.unknown(Curves.KNOTS);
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
      Timeline timeline,
      History history,
      long now,
      int age,
      float typicalChange,
      List<HorizonDiffStats> diffs) {
    weekCount++;
    int refreshInterval = Math.max(1, weekCount / 8);
    if (now - dayTaken >= Math.min(timeline.hour, refreshInterval)) {
      dayTaken = now;
      sixHours = history.curve(now, Math.min(age, 6 * timeline.hour));
      day = history.curve(now, Math.min(age, timeline.day));
    }
    if (now - weekTaken >= Math.min(11 * timeline.hour, refreshInterval)) {
      weekTaken = now;
      float[] values = history.slice(now, Math.min(age, timeline.week));
      for (HorizonDiffStats horizon : diffs) {
        horizon.refresh(history.slice(now - horizon.horizon, values.length), values);
      }
      week = Curves.ofKnown(values);
      weekCount = Floats.compact(values);
      periodicity =
          weekCount < 12
              ? PeriodDetector.none()
              : PeriodDetector.of(history, now, timeline.hour, typicalChange);
    }
  }

  void write(DataOutput out) throws IOException {
    Floats.write(out, sixHours);
    Floats.write(out, day);
    Floats.write(out, week);
    periodicity.write(out);
    out.writeInt(weekCount);
    out.writeLong(dayTaken);
    out.writeLong(weekTaken);
  }

  static RollingQuantiles read(DataInput in) throws IOException {
    RollingQuantiles quantiles = new RollingQuantiles();
    quantiles.sixHours = Floats.read(in);
    quantiles.day = Floats.read(in);
    quantiles.week = Floats.read(in);
    quantiles.periodicity = PeriodDetector.read(in);
    quantiles.weekCount = in.readInt();
    quantiles.dayTaken = in.readLong();
    quantiles.weekTaken = in.readLong();
    return quantiles;
  }
}
