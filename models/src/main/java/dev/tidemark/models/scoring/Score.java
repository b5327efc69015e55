package dev.tidemark.models.scoring;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Prediction;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.SeriesKey;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Accuracy metrics of a set of forecasts: pinball loss, MAE, RMSE and coverage. */
public final class Score {
  /** No one series can count as more than this many times better or worse than naive. */
  private static final double EXTREME = 10;

  private final double[] levels;
  private final double[] probits;
  private final long[] covered;
  private final Map<Track, double[]> losses = new LinkedHashMap<>();
  private long count;
  private double absoluteError;
  private double squaredError;

  private record Track(SeriesKey series, int horizon) {}

  public Score(List<Double> levels) {
    this.levels = levels.stream().mapToDouble(Double::doubleValue).toArray();
    probits = Arrays.stream(this.levels).map(Curves::probit).toArray();
    covered = new long[probits.length];
  }

  public void add(Verdict verdict) {
    add(verdict, this);
  }

  /** Adds a verdict to several scores of the same levels, and measures it once. */
  public static void add(Verdict verdict, Score... scores) {
    Forecast forecast = verdict.forecast();
    Prediction prediction = verdict.prediction();
    double[] levels = scores[0].levels;
    double[] probits = scores[0].probits;
    // Forecasts are floats, so this is the value that a perfect one would give.
    double actual = (float) verdict.actual();
    double loss = 0;
    double naiveLoss = 0;
    for (int level = 0; level < levels.length; level++) {
      double quantile = forecast.quantile(prediction, probits[level]);
      loss += Curves.pinball(levels[level], quantile, actual);
      naiveLoss +=
          Curves.pinball(levels[level], Curves.at(prediction.naive(), probits[level]), actual);
      for (Score score : scores) {
        score.covered[level] += actual <= quantile ? 1 : 0;
      }
    }
    Track track = new Track(forecast.reading().series(), prediction.horizon());
    for (Score score : scores) {
      score.add(track, loss, naiveLoss, actual - prediction.curve()[Curves.P50]);
    }
  }

  private void add(Track track, double loss, double naiveLoss, double error) {
    double[] sums = losses.computeIfAbsent(track, unused -> new double[2]);
    sums[0] += loss;
    sums[1] += naiveLoss;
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
    return geometricMean(losses.values());
  }

  /** Of the ratios of pairs of losses, each a model's and then the naive forecast's. */
  public static double geometricMean(Collection<double[]> losses) {
    return Math.exp(
        losses.stream()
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
