package dev.tidemark.operators.state;

import dev.tidemark.models.Internal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * A step-batching operator: it buffers a step from all the series of a key, so that their order of
 * arrival can't matter.
 */
public abstract class GatheringOperator<I, O, M> extends RememberingOperator<I, O, M> {
  private static final long serialVersionUID = 1;

  private static final long SMALL_VALUE_BYTES = 600;

  private transient StepBuffer<I> open;

  protected GatheringOperator(Room room) {
    super(room);
  }

  protected abstract Format<I> inputFormat();

  protected abstract long stepEnd(I value);

  /** What a value takes on the heap. */
  @Internal
  protected long bytesOf(I value) {
    return SMALL_VALUE_BYTES;
  }

  /** How much of a step can be read from RocksDB apart from the rest. */
  @Internal
  protected long pageBytes() {
    return Long.MAX_VALUE;
  }

  /** For an operator that takes some of a step before it closes. */
  @Internal
  protected final StepBuffer<I> openSteps() {
    return open;
  }

  /** Called, under its key, when a value has been added. */
  @Internal
  protected void onValue(long end, I value) throws Exception {}

  /** Called, under its key, before a step's values are brought onto the heap. */
  @Internal
  protected void beforeClosing(long end) {}

  /** Removes the values that a step is closed with. */
  @Internal
  protected List<I> takeStep(long end) throws Exception {
    return open.take(end);
  }

  /** Called under the step's key, with its values in no particular order. */
  protected abstract void closeStep(long end, List<I> values) throws Exception;

  @Override
  protected final void closeStep(long end) throws Exception {
    beforeClosing(end);
    closeStep(end, takeStep(end));
  }

  @Override
  public void open() throws Exception {
    super.open();
    open = buffer(inputFormat(), pageBytes(), this::bytesOf);
  }

  /**
   * Rewrites the values that were restored with open steps. It must come before the first record.
   */
  @Internal
  protected final void convertRestored(UnaryOperator<I> converter) throws Exception {
    open.convertStored(converter);
  }

  @Override
  public final void processElement(StreamRecord<I> record) throws Exception {
    long end = stepEnd(record.getValue());
    open.add(end, record.getValue());
    closeAt(end);
    onValue(end, record.getValue());
  }
}
