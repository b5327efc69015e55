package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.IncidentEvidence;
import dev.tidemark.models.anomaly.IncidentGrouper;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Under one key. Groups the episodes of all series into incidents. */
public record IncidentFunction(PipelineConfig config)
    implements StepFunction<IncidentEvidence, Anomaly, IncidentGrouper>, Serializable {

  @Override
  public long apply(
      IncidentGrouper incidents,
      String key,
      long end,
      List<IncidentEvidence> findings,
      Consumer<Anomaly> out) {
    incidents.advance(end, config.stepLength(), findings, config.anomalies(), out);
    // A trend can stay open for months without a record.
    return end + Duration.ofDays(400).toMillis();
  }
}
