package dev.tidemark.operators.state;

import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * A step-batching operator: it buffers a step from all the series of a key, so that their order of
 * arrival can't matter.
 */
public abstract class StepBatchingOperator<I, O, M> extends CachedStateOperator<I, O, M> {

  private static final long SMALL_VALUE_BYTES = 600;

  private final Format<I> inputFormat;
  private transient StepBuffer<I> open;

  protected StepBatchingOperator(
      Format<I> inputFormat,
      Format<CacheEntry<M>> format,
      SerializableSupplier<M> newState,
      HeapBudget budget) {
    super(format, newState, budget);
    this.inputFormat = inputFormat;
  }

  protected abstract long stepEnd(I value);

  /** What a value takes on the heap. */
  protected long bytesOf(I value) {
    return SMALL_VALUE_BYTES;
  }

  /** How much of a step can be read from RocksDB apart from the rest. */
  protected long pageBytes() {
    return Long.MAX_VALUE;
  }

  /** For an operator that takes some of a step before it closes. */
  protected final StepBuffer<I> openSteps() {
    return open;
  }

  /** Called, under its key, when a value has been added. */
  protected void onValue(long end, I value) throws Exception {}

  /** Removes the values that a step is closed with. */
  protected List<I> takeStep(long end) throws Exception {
    return open.take(end);
  }

  /** Called under the step's key, with its values in no particular order. */
  protected abstract void closeStep(long end, List<I> values) throws Exception;

  @Override
  protected void closeStep(long end) throws Exception {
    closeStep(end, takeStep(end));
  }

  @Override
  public void open() throws Exception {
    super.open();
    open = buffer(inputFormat, pageBytes(), this::bytesOf);
  }

  @Override
  public final void processElement(StreamRecord<I> record) throws Exception {
    long end = stepEnd(record.getValue());
    open.add(end, record.getValue());
    closeAt(end);
    onValue(end, record.getValue());
  }
}
