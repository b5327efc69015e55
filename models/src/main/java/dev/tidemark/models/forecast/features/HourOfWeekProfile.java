package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.EwmaArray;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A series' usual value in each hour of the local week. It outlasts the history. */
final class HourOfWeekProfile {
  private static final int HOURS = StepClock.HOURS_OF_WEEK;

  /** An hour enters this late, so that the present value doesn't leak into its own baseline. */
  private static final int DELAY_HOURS = 2;

  private static final float WEEKLY_RATE = 0.4f;

  private EwmaArray hours = new EwmaArray(HOURS);
  private long nextStep;

  /** Takes in the hours that have become old enough. */
  void update(StepClock clock, History history, long now) {
    long limit = now - (long) DELAY_HOURS * clock.hour;
    nextStep = Math.max(nextStep, now - clock.week);
    while (nextStep + clock.hour <= limit) {
      // A series that starts, or comes back from a gap, needs no walk through empty hours.
      if (Float.isNaN(history.get(nextStep))) {
        nextStep++;
        continue;
      }
      int hour = (int) clock.calendar(nextStep).hourOfWeek;
      float sum = 0;
      int count = 0;
      for (; nextStep <= now && (int) clock.calendar(nextStep).hourOfWeek == hour; nextStep++) {
        float value = history.get(nextStep);
        if (!Float.isNaN(value)) {
          sum += value;
          count++;
        }
      }
      hours.add(hour, sum / count, WEEKLY_RATE);
    }
  }

  /** The usual value at this moment's time of day, so many days earlier in the week. */
  float at(StepCalendar when, int daysEarlier) {
    float position = when.hourOfWeek - 0.5f + HOURS - 24 * daysEarlier;
    int hour = (int) position;
    float before = hours.get(hour % HOURS);
    float after = hours.get((hour + 1) % HOURS);
    return before + (position - hour) * (after - before);
  }

  void write(DataOutput out) throws IOException {
    hours.write(out);
    out.writeLong(nextStep);
  }

  static HourOfWeekProfile read(DataInput in) throws IOException {
    HourOfWeekProfile profile = new HourOfWeekProfile();
    profile.hours = EwmaArray.read(in);
    profile.nextStep = in.readLong();
    return profile;
  }
}
