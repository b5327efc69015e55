package dev.tidemark.models.pipeline;

import java.util.List;
import java.util.function.Consumer;

/**
 * The work of one keyed stage, apart from where its state is kept.
 *
 * @param <S> the state of one key
 */
public interface StepFunction<I, O, S> {
  /** No wake-up is needed. */
  long NEVER = Long.MAX_VALUE;

  /**
   * Processes one key's inputs for a step, and returns the time at which its state expires.
   *
   * @param end the step's last millisecond
   * @param inputs in any order, which may be changed; empty at a wake-up
   */
  long apply(S state, String key, long end, List<I> inputs, Consumer<O> out);

  /** The end of the next step that must be processed even if it has no input, or {@link #NEVER}. */
  default long wakeUp(S state, long end) {
    return NEVER;
  }
}
