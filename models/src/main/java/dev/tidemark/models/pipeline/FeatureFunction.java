package dev.tidemark.models.pipeline;

import dev.tidemark.models.Internal;
import dev.tidemark.models.features.Features;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.features.Timeline;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Keyed by series. Adds a reading to the series' history, and makes its features. Threads can't
 * share it.
 */
@Internal
public final class FeatureFunction implements StepFunction<Reading, Observation, SeriesMemory> {
  private final ZoneId zone;
  private final Function<SeriesKey, int[]> horizons;
  private final Extractor extractor;
  private final Map<Long, Timeline> timelines = new HashMap<>();

  /** Makes the features of the step that a series has just observed. */
  public interface Extractor {
    Features extract(SeriesMemory memory, Timeline timeline, Reading reading);

    static Extractor of(Model model) {
      return (memory, timeline, reading) -> model.features().of(timeline, memory);
    }
  }

  public FeatureFunction(ZoneId zone, Function<SeriesKey, int[]> horizons, Extractor extractor) {
    this.zone = zone;
    this.horizons = horizons;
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
        timelines.computeIfAbsent(reading.length(), length -> new Timeline(length, zone));
    memory.observe(timeline, reading, horizons.apply(reading.series()));
    out.accept(
        new Observation(
            reading,
            extractor.extract(memory, timeline, reading),
            reading.series().hasOwnCohort() || memory.isFromStateVersion1()));
    return reading.expiry();
  }
}
