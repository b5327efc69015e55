package dev.tidemark.operators.anomaly;

import dev.tidemark.models.Internal;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Finding;
import dev.tidemark.models.anomaly.Incidents;
import dev.tidemark.models.anomaly.Vigilance;
import dev.tidemark.models.pipeline.IncidentFunction;
import dev.tidemark.operators.state.Format;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.GatheringOperator;
import dev.tidemark.operators.state.Held;
import dev.tidemark.operators.state.Room;
import java.time.Duration;
import java.util.List;

/** Gathers a step's episodes from all series, and gives each its incident. */
@Internal
public final class IncidentOperator extends GatheringOperator<Finding, Anomaly, Incidents> {
  private static final long serialVersionUID = 1;

  private final IncidentFunction function;

  public IncidentOperator(Vigilance vigilance, Duration step, Room room) {
    super(room);
    function = new IncidentFunction(vigilance, step.toMillis());
  }

  @Override
  protected Format<Held<Incidents>> format() {
    return Formats.INCIDENTS;
  }

  @Override
  protected Incidents create() {
    return function.newState();
  }

  @Override
  protected Format<Finding> inputFormat() {
    return Formats.FINDING;
  }

  @Override
  protected long stepEnd(Finding finding) {
    return finding.end();
  }

  @Override
  protected void closeStep(long end, List<Finding> findings) throws Exception {
    apply(function, end, findings);
  }
}
