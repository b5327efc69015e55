package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The 1st, 5th, 50th, 95th and 99th percentiles of a series' hourly means over four weeks; NaN
 * before two days.
 */
public record HourlyRange(float bottom, float low, float median, float high, float top) {
  public static final HourlyRange UNKNOWN =
      new HourlyRange(Float.NaN, Float.NaN, Float.NaN, Float.NaN, Float.NaN);

  private static final int FEWEST_HOURS = 48;

  /**
   * A nightly job sets the 99th percentile itself, and passes it by a little on one night in four.
   */
  private static final float MARGIN = 1.1f;

  /** Of means with NaN in gaps, which it reorders. */
  static HourlyRange of(float[] means) {
    int count = FloatArrays.compact(means);
    if (count < FEWEST_HOURS) {
      return UNKNOWN;
    }
    float median = FloatSort.median(means, count);
    return new HourlyRange(
        means[count / 100],
        means[count / 20],
        median,
        means[count - 1 - count / 20],
        means[count - 1 - count / 100]);
  }

  /**
   * Whether a value lies clearly beyond the 1st or the 99th percentile. It does while they are
   * unknown.
   */
  public boolean isRare(float value) {
    float within = median + (value - median) / MARGIN;
    return !(within >= bottom && within <= top);
  }

  void write(DataOutput out) throws IOException {
    for (float percentile : new float[] {bottom, low, median, high, top}) {
      out.writeFloat(percentile);
    }
  }

  static HourlyRange read(DataInput in) throws IOException {
    return new HourlyRange(
        in.readFloat(), in.readFloat(), in.readFloat(), in.readFloat(), in.readFloat());
  }
}
