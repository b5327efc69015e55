package dev.tidemark.operators.forecast;

import dev.tidemark.models.features.History;
import dev.tidemark.models.features.LongMemory;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.pipeline.FeatureFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.RememberingOperator;
import dev.tidemark.operators.state.SlowPartState;
import dev.tidemark.operators.state.StateShelf;
import java.util.List;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/** Keyed by series. Adds each reading to the series' memory, and emits its features. */
public final class FeatureOperator extends RememberingOperator<Reading, Observation, SeriesMemory> {
  private static final long serialVersionUID = 1;

  private final PipelineConfig config;
  private final SerializableSupplier<FeatureFunction.Extractor> extractor;
  private transient FeatureFunction function;
  private transient int horizons;
  private transient MapState<Long, History.Chunk> chunks;
  private transient SlowPartState<LongMemory> longMemory;

  public FeatureOperator(
      PipelineConfig config,
      HeapBudget budget,
      SerializableSupplier<FeatureFunction.Extractor> extractor) {
    super(Formats.SERIES, SeriesMemory::new, budget);
    this.extractor = extractor;
    this.config = config;
  }

  @Override
  public void open() throws Exception {
    super.open();
    function = new FeatureFunction(config, extractor.get());
    chunks = getPartitionedState(history());
    longMemory = slowPartState(Formats.LONG_MEMORY);
  }

  /** The state that holds a series' chunks. */
  public static MapStateDescriptor<Long, History.Chunk> history() {
    return new MapStateDescriptor<>("history", LongSerializer.INSTANCE, Formats.CHUNK.serializer());
  }

  @Override
  public void processElement(StreamRecord<Reading> record) throws Exception {
    Reading reading = record.getValue();
    horizons =
        reading.series().kind() == Kind.POOL ? config.horizonsOf(reading.series()).length : 0;
    sizeForHistories(reading.end());
    apply(function, reading.end(), List.of(reading));
  }

  @Override
  protected void loadParts(SeriesMemory memory) {
    memory.history().load(new StateShelf<>(chunks));
    longMemory.load(memory);
  }

  @Override
  protected void saveParts(SeriesMemory memory) {
    memory.history().save(new StateShelf<>(chunks));
    longMemory.save(memory);
  }

  @Override
  protected void clearParts() {
    chunks.clear();
    longMemory.clear();
  }

  @Override
  protected int horizons() {
    return horizons;
  }
}
