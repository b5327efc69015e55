package dev.tidemark.models.pipeline;

import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.storage.IndexedStore;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Keyed by cohort. Makes each series' raw forecast, and trains on the step.
 *
 * @param droppedGradients told how many gradients of a step weren't finite
 */
public record LearnFunction(Model model, LongConsumer droppedGradients)
    implements StepFunction<FeatureRecord, RawForecast, LearnFunction.State> {
  /** A cohort's learner, and the store of its training examples. */
  public record State(CohortLearner cohort, IndexedStore<TrainingExample> examples) {
    public static State inMemory() {
      return new State(new CohortLearner(), IndexedStore.inMemory());
    }
  }

  @Override
  public long apply(
      State state,
      String key,
      long end,
      List<FeatureRecord> observations,
      Consumer<RawForecast> out) {
    if (!observations.isEmpty()) {
      applyEarly(state, observations, out);
    }
    long expiry = state.cohort.expiry();
    droppedGradients.accept(state.cohort.closeStep(model, state.examples));
    return expiry;
  }

  /**
   * Forecasts from some of a step's observations, ahead of the rest, and returns the expiry. All
   * earlier steps must have closed.
   */
  public long applyEarly(State state, List<FeatureRecord> some, Consumer<RawForecast> out) {
    state.cohort.forecast(some, model, state.examples, out);
    return state.cohort.expiry();
  }
}
