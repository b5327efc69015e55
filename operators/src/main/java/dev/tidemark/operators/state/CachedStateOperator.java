package dev.tidemark.operators.state;

import dev.tidemark.models.pipeline.StepFunction;
import dev.tidemark.models.storage.SplitState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.CheckpointType;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator with one model object for each key, in a {@link CachedState} with a time to live. */
public abstract class CachedStateOperator<I, O, M> extends AbstractStreamOperator<O>
    implements OneInputStreamOperator<I, O>, Triggerable<String, String> {
  private static final String EXPIRY = "expiry";
  private static final String STEP = "step";

  private static final Logger LOG = LoggerFactory.getLogger(CachedStateOperator.class);

  private final Format<CacheEntry<M>> format;
  final SerializableSupplier<M> newState;
  private HeapBudget budget;
  private transient CachedState<M> cache;
  private transient ReportingSeries reporting;
  private transient InternalTimerService<String> timers;
  private transient List<StepBuffer<?>> buffers;
  private transient long warnedAtKeys;
  private transient boolean timersLeftOut;

  /** One step's work on a key's model, which it may change. */
  protected interface Work<M> {
    /** Returns the event time after which the model is forgotten, if nothing more comes. */
    long applyTo(M memory) throws Exception;
  }

  protected CachedStateOperator(
      Format<CacheEntry<M>> format, SerializableSupplier<M> newState, HeapBudget budget) {
    this.format = format;
    this.newState = newState;
    this.budget = budget;
  }

  /** Reads the parts of a model that are stored apart from it. */
  protected void loadParts(M memory) throws Exception {}

  protected void saveParts(M memory) throws Exception {}

  protected void clearParts() throws Exception {}

  /** Called, under its key, for a step that was asked for with {@link #closeAt}. */
  protected void closeStep(long end) throws Exception {}

  @Override
  public void open() throws Exception {
    int slots =
        getContainingTask()
            .getEnvironment()
            .getTaskManagerInfo()
            .getConfiguration()
            .get(TaskManagerOptions.NUM_TASK_SLOTS);
    budget = budget.within(Runtime.getRuntime().maxMemory(), slots);
    reporting = new ReportingSeries();
    buffers = new ArrayList<>();
    ValueState<CacheEntry<M>> stored =
        getPartitionedState(new ValueStateDescriptor<>(format.name(), format.serializer()));
    // One service for both kinds of timer, since only within a service do they fire in time order.
    timers = getInternalTimerService("timers", StringSerializer.INSTANCE, this);
    try (Stream<Object> restored =
        getKeyedStateBackend().getKeys(format.name(), VoidNamespace.INSTANCE)) {
      cache =
          new CachedState<>(
              this,
              stored,
              restored.count(),
              new KeyCache<>(
                  budget.mostKeys(),
                  budget.historiesThatFit(Long.MAX_VALUE) * budget.seriesBytes()));
    }
  }

  /** Counts a series' record of a step, and gives the cache the histories' share of the heap. */
  protected final void sizeForHistories(long stepEnd) throws Exception {
    cache.resize(budget.historiesThatFit(reporting.count(stepEnd)) * budget.seriesBytes());
  }

  /** The same, with what the histories leave. */
  protected final void sizeBesideHistories(long stepEnd) throws Exception {
    cache.resize(budget.othersThatFit(reporting.count(stepEnd)) * budget.seriesBytes());
  }

  /**
   * How many horizons the series that is being worked on has, if that bears on the size of its
   * state.
   */
  protected int horizons() {
    return 0;
  }

  /**
   * Refuses more keys than the heap has room for the timers of, and warns when they begin to spill.
   */
  protected final void checkHeapForSeries() {
    long keys = keys();
    budget.requireRoomForTimers(keys);
    if (keys > Math.max(budget.seriesThatFit(), 2 * warnedAtKeys)) {
      warnedAtKeys = keys;
      LOG.warn(budget.spillWarning(keys));
    }
  }

  /** How many keys are remembered. */
  protected final long keys() {
    return cache.keys();
  }

  protected final HeapBudget budget() {
    return budget;
  }

  /** A buffer that is saved with the operator. */
  protected final <T> StepBuffer<T> buffer(Format<T> format, int onHeap) throws Exception {
    return saved(
        new StepBuffer<>(getKeyedStateBackend(), format, onHeap, Long.MAX_VALUE, value -> 1));
  }

  /** The same, for values whose bytes differ, with a stage's share of the heap. */
  protected final <T> StepBuffer<T> buffer(
      Format<T> format, long pageBytes, ToLongFunction<T> bytes) throws Exception {
    return saved(
        new StepBuffer<>(getKeyedStateBackend(), format, budget.openStepBytes(), pageBytes, bytes));
  }

  protected final <P> void storeSlowPartApart(Format<P> format, Function<M, SplitState<P>> whole)
      throws Exception {
    cache.slowParts.add(
        new SlowPartState<>(
            getPartitionedState(new ValueStateDescriptor<>(format.name(), format.serializer())),
            whole));
  }

  private <T> StepBuffer<T> saved(StepBuffer<T> buffer) {
    buffers.add(buffer);
    return buffer;
  }

  /** Whether every step that ends before a time has closed. */
  protected final boolean hasClosedBefore(long time) {
    return timers.currentWatermark() >= time - 1;
  }

  protected final void closeAt(long stepEnd) {
    timers.registerEventTimeTimer(STEP, stepEnd);
  }

  protected final void cancelCloseAt(long stepEnd) {
    timers.deleteEventTimeTimer(STEP, stepEnd);
  }

  /** Whether a step lies within the input. At its end every timer fires, however far ahead. */
  protected final boolean isWithinInput(long stepEnd) {
    return stepEnd <= EndOfInput.inputTime(timers.currentWatermark());
  }

  /** Works on the current key's model for the step that ends at this time. */
  protected final void update(long stepEnd, Work<M> work) throws Exception {
    cache.put(changed(stepEnd, work), budget.bytesWith(horizons()), timers.currentWatermark());
  }

  /** The same for work ahead of the step's own update, which will write it through. */
  protected final void updateEarly(long stepEnd, Work<M> work) throws Exception {
    cache.hold(changed(stepEnd, work), budget.bytesWith(horizons()), timers.currentWatermark());
  }

  private CacheEntry<M> changed(long stepEnd, Work<M> work) throws Exception {
    CacheEntry<M> cached = cache.find();
    // A timer may or may not have fired by now. The result mustn't depend on which.
    if (cached != null && stepEnd > cached.expiry) {
      cache.forget();
      cached = null;
    }
    boolean fresh = cached == null;
    if (cached == null) {
      cached = cache.create(stepEnd);
    }
    cached.expiry = work.applyTo(cached.memory);
    if (fresh) {
      timers.registerEventTimeTimer(EXPIRY, cached.expiry + 1);
    }
    return cached;
  }

  /**
   * Runs a step function on the current key's state, sets the timer that it asks for, and returns
   * what it emitted.
   */
  protected final <T> List<O> apply(StepFunction<T, O, M> function, long stepEnd, List<T> inputs)
      throws Exception {
    List<O> results = new ArrayList<>(1);
    update(
        stepEnd,
        state -> {
          long expiry = function.apply(state, key(), stepEnd, inputs, results::add);
          long wakeUp = function.wakeUp(state, stepEnd);
          if (wakeUp != StepFunction.NEVER) {
            closeAt(wakeUp);
          }
          return expiry;
        });
    for (O result : results) {
      output.collect(new StreamRecord<>(result, stepEnd));
    }
    return results;
  }

  @Override
  public final void onEventTime(InternalTimer<String, String> timer) throws Exception {
    if (timer.getNamespace().equals(STEP)) {
      closeStep(timer.getTimestamp());
    } else if (!EndOfInput.isReached(timers.currentWatermark())) {
      // The end of the input is no silence. Otherwise the timer moves on, rather than at each step.
      CacheEntry<M> cached = cache.find();
      if (cached != null && cached.expiry < timer.getTimestamp()) {
        cache.forget();
      } else if (cached != null) {
        timers.registerEventTimeTimer(EXPIRY, cached.expiry + 1);
      }
    }
  }

  @Override
  public final void onProcessingTime(InternalTimer<String, String> timer) {}

  @Override
  public final OperatorSnapshotFutures snapshotState(
      long id, long time, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    // Flink writes heap timers with a checkpoint or a canonical savepoint, but drops them from a
    // native one. Steps that were open would then never close.
    timersLeftOut =
        options.getCheckpointType() instanceof SavepointType savepoint
            && savepoint.getFormatType() == SavepointFormatType.NATIVE
            && ((AbstractKeyedStateBackend<?>) getKeyedStateBackend())
                .requiresLegacySynchronousTimerSnapshots(CheckpointType.CHECKPOINT);
    return super.snapshotState(id, time, options, streams);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    if (timersLeftOut) {
      getTimeServiceManager()
          .orElseThrow()
          .snapshotToRawKeyedState(context.getRawKeyedOperatorStateOutput(), getOperatorName());
    }
    for (StepBuffer<?> buffer : buffers) {
      buffer.flush();
    }
    cache.checkpoint();
  }

  protected final String key() {
    return (String) getCurrentKey();
  }
}
