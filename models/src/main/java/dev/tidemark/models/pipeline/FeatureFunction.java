package dev.tidemark.models.pipeline;

import dev.tidemark.models.features.Features;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.features.Timeline;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.series.Reading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Keyed by series. Adds a reading to the series' history, and makes its features. Threads can't
 * share it.
 */
public final class FeatureFunction implements StepFunction<Reading, Observation, SeriesMemory> {
  private final PipelineConfig config;
  private final Extractor extractor;
  private final Map<Long, Timeline> timelines = new HashMap<>();

  /** Makes the features of the step that a series has just observed. */
  public interface Extractor {
    Features extract(SeriesMemory memory, Timeline timeline, Reading reading);

    static Extractor of(Model model) {
      return (memory, timeline, reading) -> model.features().of(timeline, memory);
    }
  }

  public FeatureFunction(PipelineConfig config, Extractor extractor) {
    this.config = config;
    this.extractor = extractor;
  }

  @Override
  public SeriesMemory newState() {
    return new SeriesMemory();
  }

  @Override
  public long apply(
      SeriesMemory memory,
      String key,
      long end,
      List<Reading> readings,
      Consumer<Observation> out) {
    Reading reading = readings.get(0);
    Timeline timeline =
        timelines.computeIfAbsent(reading.length(), length -> new Timeline(length, config.zone()));
    memory.observe(timeline, reading, config.horizonsOf(reading.series()));
    out.accept(
        new Observation(
            reading,
            extractor.extract(memory, timeline, reading),
            reading.series().hasOwnCohort() || memory.isFromStateVersion1()));
    return reading.expiry();
  }
}
