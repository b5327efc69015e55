package dev.tidemark.operators.metrics;

import dev.tidemark.models.forecast.calibration.ForecastError;
import dev.tidemark.models.numeric.EwmaArray;
import java.util.function.Consumer;
import org.apache.flink.metrics.MetricGroup;

/** Gauges of the recent forecast accuracy of a subtask's series. It starts afresh with the task. */
public final class AccuracyGauges implements Consumer<ForecastError> {
  private static final int LOSS = 0;
  private static final int NAIVE_LOSS = 1;
  private static final int COVERED = 2;
  private static final float RATE = 1e-4f;

  private final EwmaArray means = new EwmaArray(3);

  public AccuracyGauges(MetricGroup group) {
    group.gauge("loss", () -> means.get(LOSS) / means.get(NAIVE_LOSS));
    group.gauge("coverage", () -> means.get(COVERED));
  }

  @Override
  public void accept(ForecastError error) {
    means.add(COVERED, error.covered() ? 1 : 0, RATE);
    if (error.usualNaiveLoss() > 0 && !Float.isNaN(error.naiveLoss())) {
      means.add(LOSS, error.loss() / error.usualNaiveLoss(), RATE);
      means.add(NAIVE_LOSS, error.naiveLoss() / error.usualNaiveLoss(), RATE);
    }
  }
}
