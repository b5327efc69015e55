package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.SeriesMonitor;
import dev.tidemark.models.forecast.calibration.Forecast;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by series. Opens and closes its episodes, and wakes up when data is overdue. */
public record MonitorFunction(PipelineConfig config)
    implements StepFunction<Forecast, Anomaly, SeriesMonitor>, Serializable {

  @Override
  public long apply(
      SeriesMonitor monitor,
      String key,
      long end,
      List<Forecast> forecasts,
      Consumer<Anomaly> out) {
    if (forecasts.isEmpty()) {
      monitor.waitUntil(end, config.anomalies(), config.exclusions(), config.zone(), out);
    } else {
      monitor.observe(
          forecasts.get(0), config.anomalies(), config.exclusions(), config.zone(), out);
    }
    return monitor.expiry();
  }

  @Override
  public long wakeUp(SeriesMonitor monitor, long end) {
    return monitor.nextDeadline();
  }
}
