package dev.tidemark.models.forecast.calibration;

import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.series.CalendarEntry;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * What one kind of event has done to a series: its demand over the usual, by the hour of the
 * window.
 */
final class EventProfile {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final int DAY = 24;

  /** Later days share the second day's hours. */
  private static final int SLOTS = 2 * DAY;

  private EwmaArray ratios = new EwmaArray(SLOTS);

  /**
   * The open window's. They join the others when it closes, so that its own hours are all judged
   * alike.
   */
  private EwmaArray pending = new EwmaArray(SLOTS);

  private long windowEnd;

  void learn(CalendarEntry window, long time, double ratio) {
    pending.add(slot(window, time), (float) ratio, 0);
    windowEnd = window.to();
  }

  /** A window that has closed counts as much as all before it. */
  void advanceTo(long time) {
    for (int slot = 0; time >= windowEnd && slot < SLOTS; slot++) {
      ratios.add(slot, pending.get(slot), 0.5f);
      pending.clear(slot);
    }
  }

  /**
   * An hour that no window has reached is like the same hour of the first day, or else like the
   * nearest.
   */
  double ratioAt(CalendarEntry window, long time) {
    int slot = slot(window, time);
    int wanted = ratios.count(slot) == 0 && ratios.count(slot % DAY) > 0 ? slot % DAY : slot;
    return IntStream.range(0, SLOTS)
        .filter(known -> ratios.count(known) > 0)
        .boxed()
        .min(Comparator.comparingInt(known -> Math.abs(known - wanted)))
        .map(ratios::get)
        .orElse(1f);
  }

  private static int slot(CalendarEntry window, long time) {
    long hour = Math.max(0, time - window.from()) / HOUR;
    return (int) (hour < SLOTS ? hour : DAY + hour % DAY);
  }

  long windowEnd() {
    return windowEnd;
  }

  void write(DataOutput out) throws IOException {
    ratios.write(out);
    pending.write(out);
    out.writeLong(windowEnd);
  }

  static EventProfile read(DataInput in) throws IOException {
    EventProfile profile = new EventProfile();
    profile.ratios = EwmaArray.read(in);
    profile.pending = EwmaArray.read(in);
    profile.windowEnd = in.readLong();
    return profile;
  }
}
