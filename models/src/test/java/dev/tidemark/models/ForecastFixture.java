package dev.tidemark.models;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.ExclusionWindows;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.storage.Codecs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/** Series given as functions of their step, through the forecaster with the shipped prior. */
public final class ForecastFixture {
  /** A Monday. */
  public static final long START = Instant.parse("2025-03-03T00:00:00Z").toEpochMilli();

  public static final long STEP = 300_000;
  public static final int DAY = 288;
  public static final Model MODEL = Model.shipped();

  private ForecastFixture() {}

  /** For forecasts alone. */
  public static InMemoryPipeline pipeline(
      Duration step,
      ZoneId zone,
      Model model,
      Supplier<LearnFunction.State> learners,
      int... horizons) {
    return new InMemoryPipeline(config(step, zone, horizons), model, learners, reading -> reading);
  }

  public static PipelineConfig config(Duration step, ZoneId zone, int... horizons) {
    return new PipelineConfig(
        step,
        zone,
        Arrays.stream(horizons).mapToObj(step::multipliedBy).toList(),
        1,
        null,
        new ExclusionWindows(List.of()),
        null);
  }

  public static InMemoryPipeline pipeline(long step, int... horizons) {
    return pipeline(
        Duration.ofMillis(step), ZoneOffset.UTC, MODEL, LearnFunction.State::inMemory, horizons);
  }

  /** One series' forecasts at 5-minute steps. NaN is a gap. */
  public static List<Forecast> lone(int steps, IntToDoubleFunction values) {
    InMemoryPipeline pipeline = pipeline(STEP, 1, 12, 72, 288);
    List<Forecast> forecasts = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      double value = values.applyAsDouble(step);
      if (!Double.isNaN(value)) {
        forecasts.addAll(pipeline.forecast(List.of(sample("a", START + step * STEP, value))));
      }
    }
    return forecasts;
  }

  public static Sample sample(String name, long time, double value) {
    return Sample.of(SeriesKey.entity(name, "cpu"), time, value, SeriesMetadata.NONE);
  }

  /** A value as it comes back from its bytes. */
  public static <T> T copy(T value, Codecs.Encoding<T> encoding, Codecs.Decoding<T> decoding)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    encoding.write(value, new DataOutputStream(bytes));
    return decoding.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
  }
}
