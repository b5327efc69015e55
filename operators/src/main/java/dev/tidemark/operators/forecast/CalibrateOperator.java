package dev.tidemark.operators.forecast;

import dev.tidemark.models.calibration.Calibrator;
import dev.tidemark.models.calibration.DistantForecasts;
import dev.tidemark.models.calibration.Finisher;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.pipeline.CalibrateFunction;
import dev.tidemark.operators.metrics.Accuracy;
import dev.tidemark.operators.metrics.Tally;
import dev.tidemark.operators.state.Format;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.Held;
import dev.tidemark.operators.state.RememberingOperator;
import dev.tidemark.operators.state.SlowPartState;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/** Keyed by series. Finishes each draft by how the series' earlier forecasts fared. */
public final class CalibrateOperator<M extends Finisher>
    extends RememberingOperator<Draft, Forecast, M> {
  private static final long serialVersionUID = 1;
  private final SerializableSupplier<M> fresh;
  private transient CalibrateFunction<M> function;
  private transient Tally forecasts;
  private transient int horizons;
  private transient SlowPartState<DistantForecasts> distant;

  public CalibrateOperator(
      Format<Held<M>> format, SerializableSupplier<M> fresh, HeapBudget budget) {
    super(format, fresh, budget);
    this.fresh = fresh;
  }

  @Override
  public void open() throws Exception {
    super.open();
    function = new CalibrateFunction<>(fresh, new Accuracy(getMetricGroup()));
    forecasts = new Tally(getRuntimeContext(), "forecasts");
    distant = slowPartState(Formats.DISTANT_FORECASTS);
  }

  @Override
  public void processElement(StreamRecord<Draft> record) throws Exception {
    Draft draft = record.getValue();
    horizons = draft.horizons().size();
    sizeBesideHistories(draft.reading().end());
    apply(function, draft.reading().end(), List.of(draft));
    forecasts.increment();
  }

  @Override
  protected void loadParts(M finisher) throws Exception {
    if (finisher instanceof Calibrator calibrator) {
      distant.load(calibrator);
    }
  }

  @Override
  protected void saveParts(M finisher) throws Exception {
    if (finisher instanceof Calibrator calibrator) {
      distant.save(calibrator);
    }
  }

  @Override
  protected void clearParts() throws Exception {
    distant.clear();
  }

  @Override
  protected int horizons() {
    return horizons;
  }
}
