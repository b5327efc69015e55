package dev.tidemark.operators.forecast;

import dev.tidemark.models.forecast.calibration.Calibrator;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.ForecastPostProcessor;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.pipeline.CalibrateFunction;
import dev.tidemark.operators.metrics.AccuracyGauges;
import dev.tidemark.operators.metrics.CounterMetric;
import dev.tidemark.operators.state.CacheEntry;
import dev.tidemark.operators.state.CachedStateOperator;
import dev.tidemark.operators.state.Format;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/** Keyed by series. Corrects each raw forecast by how the series' earlier forecasts fared. */
public final class CalibrateOperator<M extends ForecastPostProcessor>
    extends CachedStateOperator<RawForecast, Forecast, M> {
  private final SerializableSupplier<M> fresh;
  private transient CalibrateFunction<M> function;
  private transient CounterMetric forecasts;
  private transient int horizons;

  public CalibrateOperator(
      Format<CacheEntry<M>> format, SerializableSupplier<M> fresh, HeapBudget budget) {
    super(format, fresh, budget);
    this.fresh = fresh;
  }

  @Override
  public void open() throws Exception {
    super.open();
    function = new CalibrateFunction<>(new AccuracyGauges(getMetricGroup()));
    forecasts = new CounterMetric(getRuntimeContext(), "forecasts");
    if (fresh.get() instanceof Calibrator) {
      storeSlowPartApart(Formats.DISTANT_FORECASTS, Calibrator.class::cast);
    }
  }

  @Override
  public void processElement(StreamRecord<RawForecast> record) throws Exception {
    RawForecast raw = record.getValue();
    horizons = raw.horizons().size();
    sizeBesideHistories(raw.reading().end());
    apply(function, raw.reading().end(), List.of(raw));
    forecasts.increment();
  }

  @Override
  protected int horizons() {
    return horizons;
  }
}
