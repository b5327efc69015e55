package dev.tidemark.models.pipeline;

import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by series. Combines a step's samples into one reading. */
public record ResampleFunction(PipelineConfig config)
    implements StepFunction<Sample, Reading, Resampler>, Serializable {

  @Override
  public long apply(
      Resampler resampler, String key, long end, List<Sample> samples, Consumer<Reading> out) {
    List<Measurement> measurements = new ArrayList<>(samples.size());
    samples.forEach(sample -> measurements.add(sample.measurement()));
    resampler
        .close(
            samples.get(0).series(),
            end + 1 - config.stepLength(),
            config.stepLength(),
            measurements)
        .map(config.exclusions()::mark)
        .ifPresent(out);
    return resampler.expiry();
  }
}
