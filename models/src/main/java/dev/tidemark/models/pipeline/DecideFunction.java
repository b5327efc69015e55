package dev.tidemark.models.pipeline;

import dev.tidemark.models.capacity.CapacityPlanner;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.series.SeriesTtl;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by pool. Decides on its units from the forecasts of all its resources. */
public record DecideFunction(PipelineConfig config)
    implements StepFunction<Forecast, Decision, CapacityPlanner>, Serializable {

  @Override
  public long apply(
      CapacityPlanner planner,
      String pool,
      long end,
      List<Forecast> forecasts,
      Consumer<Decision> out) {
    planner
        .decide(
            end + 1 - config.stepLength(),
            config.stepLength(),
            forecasts,
            config.policies().of(pool),
            config.zone())
        .ifPresent(out);
    return SeriesTtl.longest(end, config.stepLength());
  }

  /** The next step gets a decision even if every member is silent in it. */
  @Override
  public long wakeUp(CapacityPlanner planner, long end) {
    return planner.isDeciding() ? end + config.stepLength() : NEVER;
  }
}
