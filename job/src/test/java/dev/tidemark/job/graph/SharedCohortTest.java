package dev.tidemark.job.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.pipeline.FeatureFunction;
import dev.tidemark.models.series.Basis;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.Traits;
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
                    Traits.NONE,
                    new Basis(0, 0, 1, 0, false),
                    Utilization.UNKNOWN,
                    List.of()))
        .forEach(
            reading ->
                features.apply(
                    features.newState(),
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
                                Traits.NONE))
                    .toList());

    assertThat(run.forecasts().subList(run.forecasts().size() - 100, run.forecasts().size()))
        .allSatisfy(
            forecast ->
                assertThat(
                        forecast.horizons().get(0).curve()[Curves.P98] / forecast.reading().value())
                    .isBetween(0.95, 1.15));
  }
}
