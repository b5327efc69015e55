package dev.tidemark.operators.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.pipeline.FeatureFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.operators.Harness;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class FeatureOperatorTest {
  private static final long HOUR = 3_600_000;

  @Test
  void historyStaysBoundedAndGoesWithTheSeries() throws Exception {
    PipelineConfig config = ForecastFixture.config(Duration.ofHours(1), ZoneOffset.UTC, 1);
    try (var harness =
        new Harness<>(
            new FeatureOperator(
                config, HeapBudget.forKeys(0), () -> FeatureFunction.Extractor.of(Model.shipped())),
            (Reading reading) -> reading.series().id(),
            Formats.OBSERVATION,
            null)) {
      for (int step = 1; step <= 1500; step++) {
        harness.processElement(
            new Reading(
                SeriesKey.entity("a", "cpu"),
                step * HOUR,
                HOUR,
                step,
                step % 7,
                SeriesMetadata.NONE,
                new StepProvenance(step * HOUR, step * HOUR, 1, 0, false),
                Utilization.UNKNOWN,
                List.of()),
            0);
        harness.processWatermark((step + 1) * HOUR - 1);
      }
      assertThat(harness.entries()).as("the hot state, and two chunks at most").isBetween(2, 3);
      harness.processWatermark((1503 + 35 * 24) * HOUR);
      assertThat(harness.entries()).isZero();
    }
  }
}
