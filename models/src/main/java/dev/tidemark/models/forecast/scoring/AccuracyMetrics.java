package dev.tidemark.models.forecast.scoring;

import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.SeriesKey;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** Accuracy metrics of a set of forecasts: pinball loss, MAE, RMSE and coverage. */
public final class AccuracyMetrics {
  /** No one series can count as more than this many times better or worse than naive. */
  private static final double EXTREME = 10;

  private final double[] levels;
  private final double[] probits;
  private final long[] covered;
  private final Map<Track, double[]> losses = new LinkedHashMap<>();
  private long count;
  private double absoluteError;
  private double squaredError;

  public record Track(SeriesKey series, int horizon) {}

  public AccuracyMetrics(List<Double> levels) {
    this.levels = levels.stream().mapToDouble(Double::doubleValue).toArray();
    probits = Arrays.stream(this.levels).map(QuantileGrid::probit).toArray();
    covered = new long[probits.length];
  }

  public void add(ScoredForecast scored) {
    HorizonForecast prediction = scored.prediction();
    // Forecasts are floats, so this is the value that a perfect one would give.
    double actual = (float) scored.actual();
    add(
        new Track(scored.forecast().reading().series(), prediction.horizon()),
        actual,
        level -> scored.forecast().quantile(prediction, probits[level]),
        level -> QuantileGrid.at(prediction.naive(), probits[level]),
        actual - prediction.curve()[QuantileGrid.P50]);
  }

  /** The quantiles are given by the index of their level. The error is the median's. */
  public void add(
      Track track,
      double actual,
      IntToDoubleFunction quantiles,
      IntToDoubleFunction naive,
      double error) {
    double[] sums = losses.computeIfAbsent(track, unused -> new double[2]);
    for (int level = 0; level < levels.length; level++) {
      double quantile = quantiles.applyAsDouble(level);
      sums[0] += QuantileGrid.pinball(levels[level], quantile, actual);
      sums[1] += QuantileGrid.pinball(levels[level], naive.applyAsDouble(level), actual);
      covered[level] += actual <= quantile ? 1 : 0;
    }
    absoluteError += Math.abs(error);
    squaredError += error * error;
    count++;
  }

  public long count() {
    return count;
  }

  /**
   * Pinball loss over the naive forecast's: the geometric mean over series and horizons, so that
   * the largest series doesn't decide. NaN if none of them ever moved.
   */
  public double loss() {
    return Math.exp(
        losses.values().stream()
            .filter(sums -> sums[1] > 0)
            .mapToDouble(
                sums -> Math.log(Math.max(1 / EXTREME, Math.min(EXTREME, sums[0] / sums[1]))))
            .average()
            .orElse(Double.NaN));
  }

  /** Of the median. */
  public double meanAbsoluteError() {
    return absoluteError / count;
  }

  /** Of the median. */
  public double rootMeanSquaredError() {
    return Math.sqrt(squaredError / count);
  }

  /** The share of values at or under one of the levels' quantiles. */
  public double coverage(int index) {
    return (double) covered[index] / count;
  }
}
