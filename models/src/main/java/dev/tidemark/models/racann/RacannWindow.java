package dev.tidemark.models.racann;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.DescriptiveStatistics;

/**
 * The lookback window from which RACANN's 28 inputs follow (Nelson 2020, table 1), as shares of a
 * whole. The thesis takes its window statistics from the future; these are the past's.
 *
 * @param values newest first, with each gap filled by the value after it
 * @param whole the series' capacity or, without one, the last week's highest value
 */
public record RacannWindow(
    float[] values, float monthMean, float weekdayMean, float whole, long time, long length) {
  public static final int INPUTS = 28;
  static final int LAGS = 12;
  private static final int CHANGES = 6;

  /** The thesis clamps a change to this many times the earlier value. */
  private static final float STEEPEST = 100;

  private static final List<String> NAMES =
      Stream.of(
              Stream.of(
                  "month elapsed",
                  "day elapsed",
                  "window's minimum",
                  "window's maximum",
                  "window's deviation",
                  "window's mean",
                  "window's median",
                  "window's change",
                  "month's mean",
                  "weekday's mean",
                  "latest value"),
              IntStream.range(1, LAGS).mapToObj(lag -> "value " + lag + " back"),
              IntStream.rangeClosed(1, CHANGES).mapToObj(lag -> "change since " + lag + " back"))
          .flatMap(names -> names)
          .toList();

  public static String name(int input) {
    return NAMES.get(input);
  }

  /** The row of table 1 that an input belongs to, from 1 to 12. */
  public static int row(int input) {
    return input < 10 ? input + 1 : input < 10 + LAGS ? 11 : 12;
  }

  /** The inputs for a window of so many steps. */
  public float[] inputs(int window, ZoneId zone) {
    ZonedDateTime local = Instant.ofEpochMilli(time).atZone(zone);
    DescriptiveStatistics recent =
        new DescriptiveStatistics(
            IntStream.range(0, window).mapToDouble(lag -> values[lag]).toArray());
    float[] inputs =
        Arrays.copyOf(
            new float[] {
              (float) local.getDayOfMonth() / local.toLocalDate().lengthOfMonth(),
              local.toLocalTime().toSecondOfDay() / 86_400f,
              (float) recent.getMin(),
              (float) recent.getMax(),
              (float) recent.getStandardDeviation(),
              (float) recent.getMean(),
              (float) recent.getPercentile(50),
              change(window),
              monthMean,
              weekdayMean
            },
            INPUTS);
    System.arraycopy(values, 0, inputs, 10, LAGS);
    for (int lag = 1; lag <= CHANGES; lag++) {
      inputs[9 + LAGS + lag] = change(lag);
    }
    return inputs;
  }

  private float change(int lag) {
    return values[0] == values[lag]
        ? 0
        : Math.max(-1, Math.min(1, (values[0] - values[lag]) / Math.abs(values[lag]) / STEEPEST));
  }

  /** A step later, had this been its value. */
  public RacannWindow then(float value) {
    float[] later = new float[values.length];
    later[0] = value;
    System.arraycopy(values, 0, later, 1, values.length - 1);
    return new RacannWindow(later, monthMean, weekdayMean, whole, time + length, length);
  }
}
