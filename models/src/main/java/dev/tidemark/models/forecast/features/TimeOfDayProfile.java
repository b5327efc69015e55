package dev.tidemark.models.forecast.features;

import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A series' running mean at each time of day, to five minutes, over about two weeks. */
final class TimeOfDayProfile {
  private static final int MOST_SLOTS = 288;
  private static final int DAYS = 14;

  private float[] means = {};

  /** Takes the value of a step, so many steps into the series. */
  void add(StepClock clock, StepCalendar when, float value, long age) {
    if (means.length == 0) {
      means = FloatArrays.unknown(Math.min(clock.day, MOST_SLOTS));
    }
    int slot = slot(when);
    int days = (int) Math.min(DAYS, age / clock.day + 1);
    float values = (float) days * clock.day / means.length;
    means[slot] = Float.isNaN(means[slot]) ? value : means[slot] + (value - means[slot]) / values;
  }

  float at(StepCalendar when) {
    return means.length == 0 ? Float.NaN : means[slot(when)];
  }

  private int slot(StepCalendar when) {
    return Math.min(means.length - 1, (int) (when.hourOfDay * means.length / 24 + 0.01f));
  }

  void write(DataOutput out) throws IOException {
    FloatArrays.write(out, means);
  }

  static TimeOfDayProfile read(DataInput in) throws IOException {
    TimeOfDayProfile profile = new TimeOfDayProfile();
    profile.means = FloatArrays.read(in);
    return profile;
  }
}
