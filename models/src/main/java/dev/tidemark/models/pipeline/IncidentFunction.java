package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Finding;
import dev.tidemark.models.anomaly.Incidents;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Under one key. Groups the episodes of all series into incidents. */
public record IncidentFunction(PipelineConfig config)
    implements StepFunction<Finding, Anomaly, Incidents>, Serializable {
  @Override
  public Incidents newState() {
    return new Incidents();
  }

  @Override
  public long apply(
      Incidents incidents, String key, long end, List<Finding> findings, Consumer<Anomaly> out) {
    incidents.advance(end, config.stepLength(), findings, config.vigilance(), out);
    // A trend can stay open for months without a record.
    return end + Duration.ofDays(400).toMillis();
  }
}
