package dev.tidemark.models.pipeline;

import dev.tidemark.models.learning.Cohort;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.network.Example;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.storage.Shelf;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Keyed by cohort. Makes each series' raw forecast, and trains on the step.
 *
 * @param droppedGradients told how many gradients of a step weren't finite
 */
public record LearnFunction(Model model, Supplier<State> states, LongConsumer droppedGradients)
    implements StepFunction<Observation, Draft, LearnFunction.State> {
  /** A cohort's learner, and the store of its training examples. */
  public record State(Cohort cohort, Shelf<Example> examples) {
    public static State inMemory() {
      return new State(new Cohort(), Shelf.inMemory());
    }
  }

  @Override
  public State newState() {
    return states.get();
  }

  @Override
  public long apply(
      State state, String key, long end, List<Observation> observations, Consumer<Draft> out) {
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
  public long applyEarly(State state, List<Observation> some, Consumer<Draft> out) {
    state.cohort.forecast(some, model, state.examples, out);
    return state.cohort.expiry();
  }
}
