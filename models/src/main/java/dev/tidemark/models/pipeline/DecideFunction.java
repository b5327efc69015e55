package dev.tidemark.models.pipeline;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.capacity.Planner;
import dev.tidemark.models.series.Lifetime;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by pool. Decides on its units from the forecasts of all its resources. */
public record DecideFunction(PipelineConfig config)
    implements StepFunction<Forecast, Decision, Planner>, Serializable {
  @Override
  public Planner newState() {
    return new Planner();
  }

  @Override
  public long apply(
      Planner planner, String pool, long end, List<Forecast> forecasts, Consumer<Decision> out) {
    planner
        .decide(
            end + 1 - config.stepLength(),
            config.stepLength(),
            forecasts,
            config.policies().of(pool),
            config.zone())
        .ifPresent(out);
    return Lifetime.longest(end, config.stepLength());
  }

  /** The next step gets a decision even if every member is silent in it. */
  @Override
  public long wakeUp(Planner planner, long end) {
    return planner.isDeciding() ? end + config.stepLength() : NEVER;
  }
}
