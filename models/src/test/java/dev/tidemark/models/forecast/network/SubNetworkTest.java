package dev.tidemark.models.forecast.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.features.StepClock;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.synthetic.Fleet;
import dev.tidemark.models.storage.IndexedStore;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubNetworkTest {
  private static final Duration STEP = Duration.ofHours(1);

  private final CohortLearner cohort = new CohortLearner();
  private final IndexedStore<TrainingExample> examples = IndexedStore.inMemory();
  private final Weights prior = Model.shipped().prior();
  private final InMemoryPipeline pipeline =
      ForecastFixture.pipeline(
          STEP,
          ZoneOffset.UTC,
          ForecastFixture.MODEL,
          () -> new LearnFunction.State(cohort, examples),
          1,
          24);
  private final Fleet fleet = new Fleet(16, 1);

  @Test
  void theyAreCreatedOnlyWhenTheirContextAppears() {
    feed("2025-03-03", "2025-03-05");
    assertThat(cohort.parts()).containsOnlyKeys("SHARED", "MARCH", "MONDAY", "TUESDAY");
  }

  @Test
  void aMonthsIsSharedByItsWeekdays() {
    feed("2025-03-03", "2025-03-04");

    // Only Mondays have been seen, so whatever sets these Fridays apart was learned on a Monday.
    assertThat(forecast(Month.MARCH, DayOfWeek.FRIDAY))
        .isNotEqualTo(forecast(Month.JULY, DayOfWeek.FRIDAY));
    assertThat(forecast(Month.MARCH, DayOfWeek.FRIDAY))
        .isEqualTo(forecast(Month.MARCH, DayOfWeek.SUNDAY));
  }

  @Test
  void aWeekdaysCarriesIntoTheNextMonth() {
    feed("2025-03-31", "2025-04-01");
    AdamState monday = cohort.parts().get("MONDAY");

    assertThat(forecast(Month.APRIL, DayOfWeek.MONDAY))
        .isNotEqualTo(forecast(Month.APRIL, DayOfWeek.TUESDAY));

    feed("2025-04-01", "2025-04-08");
    assertThat(cohort.parts()).containsKeys("MARCH", "APRIL").hasSize(1 + 2 + 7);
    assertThat(cohort.parts().get("MONDAY")).isSameAs(monday);
  }

  private void feed(String from, String to) {
    long end = Instant.parse(to + "T00:00:00Z").toEpochMilli();
    for (long time = Instant.parse(from + "T00:00:00Z").toEpochMilli();
        time < end;
        time += STEP.toMillis()) {
      pipeline.forecast(
          fleet.next(time, STEP.toMillis()).stream()
              .filter(sample -> sample.series().resource().equals("cpu"))
              .toList());
    }
  }

  /** The cohort's forecast for one fixed set of inputs, in a context of our choosing. */
  private float[] forecast(Month month, DayOfWeek weekday) {
    StepClock clock = new StepClock(STEP.toMillis(), ZoneOffset.UTC);
    SeriesFeatureState memory = new SeriesFeatureState();
    for (int step = 0; step < 30; step++) {
      memory.observe(clock, 480_000 + step, step * 7 % 5, new int[] {1}, SeriesKind.ENTITY);
    }
    Features features = FeatureSet.SHIPPED.of(clock, memory);
    return cohort
        .network(prior)
        .run(
            List.of(
                new Features(
                    new CalendarContext(month, weekday),
                    features.last(),
                    features.flags(),
                    features.inputs(),
                    features.byHorizon())),
            new Workspace())
        .curves(0)
        .get(0);
  }
}
