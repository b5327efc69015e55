package dev.tidemark.models.forecast.features;

import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.SeriesKey;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** When a series' {@link LongMemory} must be stored again. */
final class LongMemorySchedule {
  private static final long NEVER = -1;

  /** The history holds all that is needed to catch up on so many, at any length of step. */
  private static final int LAG_HOURS = 2;

  private long storedAt = NEVER;
  private transient boolean due = true;

  void advanceTo(StepClock clock, long step) {
    due |= step - storedAt >= lag(clock);
  }

  /** Each series has its turn, or all that began together would store theirs in the same step. */
  void takeTurn(StepClock clock, long step, SeriesKey series) {
    due |= (step + Hashes.mix(series.name().hashCode())) % lag(clock) == 0;
  }

  private static int lag(StepClock clock) {
    return LAG_HOURS * clock.hour;
  }

  boolean isDue() {
    return due;
  }

  boolean hasBeenStored() {
    return storedAt != NEVER;
  }

  void markStored(long step) {
    due = false;
    storedAt = step;
  }

  void markRestored() {
    due = false;
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(storedAt);
  }

  static LongMemorySchedule read(DataInput in) throws IOException {
    LongMemorySchedule schedule = new LongMemorySchedule();
    schedule.storedAt = in.readLong();
    return schedule;
  }
}
