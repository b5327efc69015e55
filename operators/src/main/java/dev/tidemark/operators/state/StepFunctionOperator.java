package dev.tidemark.operators.state;

import dev.tidemark.models.pipeline.StepFunction;
import java.util.List;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;

/** Runs a step function on the inputs that each step has under a key. */
public final class StepFunctionOperator<I, O, M> extends StepBatchingOperator<I, O, M> {

  private final StepFunction<I, O, M> function;
  private final SerializableFunction<I, Long> stepEnd;

  public StepFunctionOperator(
      StepFunction<I, O, M> function,
      Format<I> inputFormat,
      SerializableFunction<I, Long> stepEnd,
      Format<CacheEntry<M>> format,
      SerializableSupplier<M> newState,
      HeapBudget budget) {
    super(inputFormat, format, newState, budget);
    this.function = function;
    this.stepEnd = stepEnd;
  }

  @Override
  protected long stepEnd(I input) {
    return stepEnd.apply(input);
  }

  @Override
  protected void closeStep(long end, List<I> inputs) throws Exception {
    if (isWithinInput(end)) {
      apply(function, end, inputs);
    }
  }
}
