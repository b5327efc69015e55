package dev.tidemark.job.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.pipeline.FeatureFunction;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedCohortTest {
  @Test
  void anyNumberOfResourceNamesLearnInABoundedNumberOfCohorts() {
    FeatureFunction features =
        new FeatureFunction(
            new Settings(Map.of("horizons", "5m")).pipeline(),
            FeatureFunction.Extractor.of(Model.shipped()));
    Set<String> cohorts = new TreeSet<>();

    Stream.concat(
            Stream.of("cpu", "disk:/var"),
            IntStream.range(0, 500).mapToObj(number -> "metric-" + number))
        .map(
            resource ->
                new Reading(
                    SeriesKey.entity("host", resource),
                    PipelineRun.START,
                    PipelineRun.STEP,
                    1,
                    1,
                    SeriesMetadata.NONE,
                    new StepProvenance(0, 0, 1, 0, false),
                    Utilization.UNKNOWN,
                    List.of()))
        .forEach(
            reading ->
                features.apply(
                    new SeriesFeatureState(),
                    "",
                    reading.end(),
                    List.of(reading),
                    observation -> cohorts.add(observation.cohort(1))));

    assertThat(cohorts).containsExactly("entity/0/", "entity/0/cpu");
  }

  /** A label from the host's other resource would be thousands of scales away. */
  @Test
  void twoResourcesOfOneHostAreEachTrainedOnTheirOwnValues() throws BadRecord {
    SplittableRandom random = new SplittableRandom(1);
    PipelineRun run =
        PipelineRun.of(
            Map.of(),
            4 * PipelineRun.DAY,
            (step, decisions) ->
                Stream.of(10, 10_000)
                    .map(
                        level ->
                            Sample.of(
                                SeriesKey.entity("host", "about-" + level),
                                PipelineRun.timeOf(step),
                                level * (1 + 0.02 * random.nextGaussian()),
                                SeriesMetadata.NONE))
                    .toList());

    assertThat(run.forecasts().subList(run.forecasts().size() - 100, run.forecasts().size()))
        .allSatisfy(
            forecast ->
                assertThat(
                        forecast.horizons().get(0).curve()[QuantileGrid.P98]
                            / forecast.reading().value())
                    .isBetween(0.95, 1.15));
  }
}
