package dev.tidemark.models.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.scoring.AccuracyMetrics;
import dev.tidemark.models.forecast.scoring.ForecastActualJoiner;
import dev.tidemark.models.forecast.scoring.ScoredForecast;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.synthetic.Archetype;
import dev.tidemark.models.series.synthetic.Workload;
import dev.tidemark.models.storage.IndexedStore;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Seeded fleets that the prior never saw. The bounds lie just above what is measured, so a
 * regression fails.
 */
@Tag("slow")
class AccuracyTest {
  private static final List<Double> LEVELS =
      List.of(0.02, 0.1, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999);

  @ParameterizedTest
  @CsvSource({
    "1, 3, 1 10 90 1440, 0.785",
    "5, 9, 1 6 12 72 288, 0.752",
    "15, 16, 1 3 20 96, 0.725",
    "60, 40, 1 5 24 72, 0.664"
  })
  void everyStepLengthBeatsNaiveAndIsCalibrated(
      int minutes, int days, String horizons, double bound) {
    AccuracyMetrics score =
        score(
            minutes,
            days,
            Arrays.stream(horizons.split(" ")).mapToInt(Integer::parseInt).toArray(),
            24,
            false);
    assertThat(score.loss()).isLessThan(bound);
    assertThat(score.coverage(LEVELS.indexOf(0.95))).isBetween(0.935, 0.965);
    assertThat(score.coverage(LEVELS.indexOf(0.99))).isBetween(0.98, 0.996);
    assertThat(score.coverage(LEVELS.indexOf(0.999))).isBetween(0.995, 0.9999);
  }

  @Test
  void aLoneSeriesDoesAsWellAsOneInAFleet() {
    int[] horizons = {1, 12, 48};
    assertThat(score(30, 14, horizons, 12, true).loss())
        .isLessThan(1.02 * score(30, 14, horizons, 12, false).loss());
  }

  @Test
  void contextSubNetworksLearnWhatSetsAWeekdayApart() {
    assertThat(restlessWednesdays(CohortLearner.Learning.WHOLE))
        .isLessThan(0.97 * restlessWednesdays(CohortLearner.Learning.SHARED));
  }

  /** Nothing in the inputs tells a Tuesday that the next day will be wild. */
  private static double restlessWednesdays(CohortLearner.Learning learning) {
    InMemoryPipeline pipeline =
        ForecastFixture.pipeline(
            Duration.ofHours(1),
            ZoneOffset.UTC,
            ForecastFixture.MODEL,
            () -> new LearnFunction.State(new CohortLearner(learning), IndexedStore.inMemory()),
            24);
    Random random = new Random(1);
    ForecastActualJoiner joiner = new ForecastActualJoiner();
    AccuracyMetrics score = new AccuracyMetrics(LEVELS);
    for (int hour = 0; hour < 8 * 168; hour++) {
      List<Sample> samples = new ArrayList<>();
      for (int series = 0; series < 16; series++) {
        samples.add(
            ForecastFixture.sample(
                "s" + series,
                ForecastFixture.START + hour * 3_600_000L,
                100 + (hour / 24 % 7 == 2 ? 10 : 1) * random.nextGaussian()));
      }
      Consumer<ScoredForecast> judge = hour >= 4 * 168 ? score::add : scored -> {};
      pipeline.forecast(samples).forEach(forecast -> joiner.accept(forecast, judge));
    }
    return score.loss();
  }

  private static AccuracyMetrics score(
      int minutes, int days, int[] horizons, int series, boolean alone) {
    long step = minutes * 60_000L;
    Archetype[] kinds = Archetype.values();
    List<Workload> workloads =
        IntStream.range(0, series)
            .mapToObj(i -> new Workload(kinds[i % kinds.length], 1000 + i))
            .toList();
    Map<Integer, InMemoryPipeline> cohorts = new HashMap<>();
    ForecastActualJoiner joiner = new ForecastActualJoiner();
    AccuracyMetrics score = new AccuracyMetrics(LEVELS);
    for (long time = ForecastFixture.START;
        time < ForecastFixture.START + days * 86_400_000L;
        time += step) {
      Map<Integer, List<Sample>> samples = new HashMap<>();
      for (int i = 0; i < series; i++) {
        double value = workloads.get(i).next(time, step);
        if (!Double.isNaN(value)) {
          samples
              .computeIfAbsent(alone ? i : 0, unused -> new ArrayList<>())
              .add(ForecastFixture.sample("s" + i, time, value));
        }
      }
      samples.forEach(
          (cohort, own) ->
              cohorts
                  .computeIfAbsent(cohort, unused -> ForecastFixture.pipeline(step, horizons))
                  .forecast(own)
                  .forEach(forecast -> joiner.accept(forecast, score::add)));
    }
    return score;
  }
}
