package dev.tidemark.operators.forecast;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.forecast.network.AdamState;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.forecast.network.ModelSpec;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.numeric.FastestKernels;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.operators.metrics.CounterMetric;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.MapStateStore;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.util.function.SerializableSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The default model. Its network's parts and its examples are stored one by one. A large cohort's
 * step is forecast as it comes, so it is never on the heap whole.
 */
public final class LearnOperator extends CohortOperator<CohortLearner> {

  private static final Logger LOG = LoggerFactory.getLogger(LearnOperator.class);

  private static final int FEWEST_AT_ONCE = 256;
  private static final long PAGE_BYTES = 4 << 20;

  private final SerializableSupplier<Model> models;
  private transient Model model;
  private transient LearnFunction function;

  /** The spec that the job ran with, to which the observations of open steps belong. */
  private transient ListState<String> savedSpec;

  private transient ModelSpec restoredSpec;
  private transient MapState<String, AdamState> parts;
  private transient MapStateStore<TrainingExample> examples;
  private transient Map<String, ExampleCache> caches;

  public LearnOperator(HeapBudget budget, SerializableSupplier<Model> models) {
    super(Formats.COHORT, CohortLearner::new, budget);
    this.models = models;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    model = models.get();
    savedSpec =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("model-spec", StringSerializer.INSTANCE));
    Iterator<String> saved = savedSpec.get().iterator();
    restoredSpec =
        saved.hasNext()
            ? ModelSpec.parse(saved.next())
            : context.isRestored() ? ModelSpec.ofStateVersion1() : model.spec();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    savedSpec.update(isFirstSubtask() ? List.of(model.spec().text()) : List.of());
  }

  private boolean isFirstSubtask() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
  }

  @Override
  public void open() throws Exception {
    super.open();
    LOG.info(
        "The models run on the {} kernels.",
        FastestKernels.areVectorKernels() ? "vector" : "plain");
    caches = new HashMap<>();
    function =
        new LearnFunction(model, new CounterMetric(getRuntimeContext(), "droppedGradients")::add);
    if (!restoredSpec.equals(model.spec())) {
      convertOpenSteps();
    }
    parts =
        getPartitionedState(
            new MapStateDescriptor<>(
                "network", StringSerializer.INSTANCE, Formats.NETWORK_PART.serializer()));
    examples =
        new MapStateStore<>(
            getPartitionedState(
                new MapStateDescriptor<>(
                    "examples", LongSerializer.INSTANCE, Formats.EXAMPLE.serializer())));
  }

  /** Each cohort converts its own examples at its next step. */
  private void convertOpenSteps() throws Exception {
    if (isFirstSubtask()) {
      LOG.warn(
          "The model has changed since the state was saved: {}. Each cohort retrains from the new prior on its stored examples. History, calibration and episodes are kept.",
          model.spec().changesFrom(restoredSpec));
    }
    UnaryOperator<Features> converter = model.spec().layout().converterFrom(restoredSpec.layout());
    openSteps().convertStored(observation -> observation.converted(converter));
  }

  @Override
  protected long pageBytes() {
    return PAGE_BYTES;
  }

  @Override
  protected void onValue(long end, FeatureRecord observation) throws Exception {
    super.onValue(end, observation);
    if (hasClosedBefore(observation.reading().time())) {
      forecast(end, openSteps().takeFromHeap(end, FEWEST_AT_ONCE));
    }
  }

  @Override
  protected List<FeatureRecord> takeStep(long end) throws Exception {
    openSteps().takePages(end, page -> forecast(end, page));
    return openSteps().takeFromHeap(end, 0);
  }

  private void forecast(long end, List<FeatureRecord> some) throws Exception {
    if (!some.isEmpty()) {
      updateEarly(end, cohort -> function.applyEarly(stateOf(cohort), some, draftsOf(end)));
    }
  }

  @Override
  long advance(
      CohortLearner cohort, long end, List<FeatureRecord> observations, Consumer<RawForecast> out) {
    return function.apply(stateOf(cohort), key(), end, observations, out);
  }

  private LearnFunction.State stateOf(CohortLearner cohort) {
    return new LearnFunction.State(
        cohort,
        caches.computeIfAbsent(
            key(),
            unused -> new ExampleCache(examples, () -> budget().exampleBytes() / caches.size())));
  }

  @Override
  protected void loadParts(CohortLearner cohort) throws Exception {
    parts.entries().forEach(part -> cohort.parts().put(part.getKey(), part.getValue()));
  }

  @Override
  protected void saveParts(CohortLearner cohort) throws Exception {
    if (cohort.takeWeightsChanged()) {
      // After a change of model, the cohort has fewer parts than are stored.
      parts.clear();
      parts.putAll(cohort.parts());
    }
    requireNonNull(caches.get(key())).writeChanged();
  }

  @Override
  protected void clearParts() {
    parts.clear();
    examples.state().clear();
    caches.remove(key());
  }
}
