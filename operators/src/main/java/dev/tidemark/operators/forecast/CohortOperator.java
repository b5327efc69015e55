package dev.tidemark.operators.forecast;

import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.operators.state.Format;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.GatheringOperator;
import dev.tidemark.operators.state.HeapShortage;
import dev.tidemark.operators.state.Room;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Keyed by cohort. Has a model learn from each step, and draft each series' forecast. */
abstract class CohortOperator<M> extends GatheringOperator<Observation, Draft, M> {
  private static final long serialVersionUID = 1;
  private static final int COHORTS_ON_HEAP = 200;

  /** A batch's examples and their activations, for each horizon. */
  private static final long TRAINING_BYTES = 64 * 5000;

  /** A page of a step is on the heap twice while it is read from RocksDB, beside the series. */
  private static final int HEAP_OVER_STEP = 4;

  private transient Map<OpenStep, StepSize> sizes;

  private record OpenStep(String cohort, long end) {}

  private static final class StepSize {
    int series;
    int horizons;
    long bytes;
  }

  CohortOperator(Room room) {
    super(room.atMost(COHORTS_ON_HEAP));
  }

  /** Takes a step, or the rest of it, and returns when the cohort expires. */
  abstract long advance(M cohort, long end, List<Observation> observations, Consumer<Draft> out);

  @Override
  public void open() throws Exception {
    super.open();

    sizes = new HashMap<>();
    getMetricGroup().gauge("cohorts", this::keys);
  }

  @Override
  protected final long bytesOf(Observation observation) {
    return observation.features().heapBytes();
  }

  @Override
  protected void onValue(long end, Observation observation) throws Exception {
    StepSize size = sizes.computeIfAbsent(new OpenStep(key(), end), unused -> new StepSize());
    size.series++;
    size.horizons = Math.max(size.horizons, observation.features().outlooks().size());
    size.bytes += bytesOf(observation);
  }

  @Override
  protected void beforeClosing(long end) throws Exception {
    StepSize size = sizes.remove(new OpenStep(key(), end));
    if (size != null) {
      // Training needs twice its bytes, and as much again once the series crowd the heap.
      long training = 2 * TRAINING_BYTES * size.horizons;
      HeapShortage.require(
          HEAP_OVER_STEP * Math.min(size.bytes, pageBytes())
              + training
              + Math.min(size.bytes, training),
          heapBytes(),
          () ->
              String.format(
                  Locale.ROOT,
                  "one step of the cohort %s, which has %,d series with up to %,d horizons (a pool has one for each step of its lead)",
                  key(),
                  size.series,
                  size.horizons));
    }
  }

  @Override
  protected Format<Observation> inputFormat() {
    return Formats.OBSERVATION;
  }

  @Override
  protected long stepEnd(Observation observation) {
    return observation.reading().end();
  }

  @Override
  protected final void closeStep(long end, List<Observation> observations) throws Exception {
    update(end, cohort -> advance(cohort, end, observations, draftsOf(end)));
  }

  final Consumer<Draft> draftsOf(long end) {
    return draft -> output.collect(new StreamRecord<>(draft, end));
  }
}
