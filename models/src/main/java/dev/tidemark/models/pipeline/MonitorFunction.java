package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Watch;
import dev.tidemark.models.calibration.Forecast;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by series. Opens and closes its episodes, and wakes up when data is overdue. */
public record MonitorFunction(PipelineConfig config)
    implements StepFunction<Forecast, Anomaly, Watch>, Serializable {
  @Override
  public Watch newState() {
    return new Watch();
  }

  @Override
  public long apply(
      Watch watch, String key, long end, List<Forecast> forecasts, Consumer<Anomaly> out) {
    if (forecasts.isEmpty()) {
      watch.waitUntil(end, config.vigilance(), config.exclusions(), config.zone(), out);
    } else {
      watch.observe(forecasts.get(0), config.vigilance(), config.exclusions(), config.zone(), out);
    }
    return watch.expiry();
  }

  @Override
  public long wakeUp(Watch watch, long end) {
    return watch.alarm();
  }
}
