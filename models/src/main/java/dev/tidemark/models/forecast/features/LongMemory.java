package dev.tidemark.models.forecast.features;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The part of a series' memory that outlasts its history. It is most of what a step would rewrite,
 * and it can catch up from the history, so it is stored apart and seldom.
 */
public final class LongMemory {
  final HourOfWeekProfile profile;
  final CoarseHistory coarse;

  LongMemory(HourOfWeekProfile profile, CoarseHistory coarse) {
    this.profile = profile;
    this.coarse = coarse;
  }

  public void write(DataOutput out) throws IOException {
    profile.write(out);
    coarse.write(out);
  }

  public static LongMemory read(DataInput in) throws IOException {
    return new LongMemory(HourOfWeekProfile.read(in), CoarseHistory.read(in));
  }
}
