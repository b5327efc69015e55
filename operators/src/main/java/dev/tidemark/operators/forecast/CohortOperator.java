package dev.tidemark.operators.forecast;

import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.operators.state.CacheEntry;
import dev.tidemark.operators.state.Format;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.HeapShortage;
import dev.tidemark.operators.state.StepBatchingOperator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/** Keyed by cohort. Has a model learn from each step, and make each series' forecast. */
abstract class CohortOperator<M> extends StepBatchingOperator<FeatureRecord, RawForecast, M> {
  private static final int COHORTS_ON_HEAP = 200;

  /** A batch's examples and their activations, for each horizon. */
  private static final long TRAINING_BYTES = 64 * 5000;

  /**
   * What is read from RocksDB at once, a page or else a whole step, is on the heap twice, beside
   * the series.
   */
  private static final int HEAP_OVER_STEP = 4;

  private transient Map<CohortStep, StepSize> sizes;

  private record CohortStep(String cohort, long end) {}

  private static final class StepSize {
    int series;
    int horizons;
    long bytes;
  }

  CohortOperator(
      Format<CacheEntry<M>> format, SerializableSupplier<M> newState, HeapBudget budget) {
    super(Formats.OBSERVATION, format, newState, budget.atMost(COHORTS_ON_HEAP));
  }

  /** Takes a step, or the rest of it, and returns when the cohort expires. */
  abstract long advance(
      M cohort, long end, List<FeatureRecord> observations, Consumer<RawForecast> out);

  @Override
  public void open() throws Exception {
    super.open();

    sizes = new HashMap<>();
    getMetricGroup().gauge("cohorts", this::keys);
  }

  @Override
  protected final long bytesOf(FeatureRecord observation) {
    return observation.features().heapBytes();
  }

  @Override
  protected void onValue(long end, FeatureRecord observation) throws Exception {
    StepSize size = sizes.computeIfAbsent(new CohortStep(key(), end), unused -> new StepSize());
    size.series++;
    size.horizons = Math.max(size.horizons, observation.features().byHorizon().size());
    size.bytes += bytesOf(observation);
  }

  @Override
  protected final void closeStep(long end) throws Exception {
    StepSize size = sizes.remove(new CohortStep(key(), end));
    if (size != null) {
      // Training needs room beside the series, whose state is about as large as their step.
      // Those give way only beyond their share, so they count up to as much again.
      long training = 2 * TRAINING_BYTES * size.horizons;
      HeapShortage.require(
          HEAP_OVER_STEP * Math.min(size.bytes, pageBytes())
              + training
              + Math.min(size.bytes, training),
          budget().heapBytes(),
          () ->
              String.format(
                  Locale.ROOT,
                  "one step of the cohort %s, which has %,d series with up to %,d horizons (a pool has one for each step of its lead)",
                  key(),
                  size.series,
                  size.horizons));
    }
    super.closeStep(end);
  }

  @Override
  protected long stepEnd(FeatureRecord observation) {
    return observation.reading().end();
  }

  @Override
  protected final void closeStep(long end, List<FeatureRecord> observations) throws Exception {
    update(end, cohort -> advance(cohort, end, observations, draftsOf(end)));
  }

  final Consumer<RawForecast> draftsOf(long end) {
    return raw -> output.collect(new StreamRecord<>(raw, end));
  }
}
