package dev.tidemark.models.pipeline;

import dev.tidemark.models.calibration.Finisher;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Outcome;
import dev.tidemark.models.learning.Draft;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keyed by series. Corrects a raw forecast by the errors of the series' earlier ones.
 *
 * @param errors gets the error of each earlier forecast that comes due
 */
public record CalibrateFunction<S extends Finisher>(Supplier<S> states, Consumer<Outcome> errors)
    implements StepFunction<Draft, Forecast, S> {
  @Override
  public S newState() {
    return states.get();
  }

  @Override
  public long apply(S finisher, String key, long end, List<Draft> drafts, Consumer<Forecast> out) {
    out.accept(finisher.finish(drafts.get(0), errors));
    return drafts.get(0).reading().expiry();
  }
}
