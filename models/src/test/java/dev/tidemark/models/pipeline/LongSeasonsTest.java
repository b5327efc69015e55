package dev.tidemark.models.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class LongSeasonsTest {
  private static final long HOUR = 3_600_000;
  private static final int DAY = 24;

  private final Random random = new Random(1);

  /** The curve of the longest horizon, from the last of so many hours. */
  private float[] forecast(int hours, int horizon, double noise, IntToDoubleFunction values) {
    InMemoryPipeline pipeline = ForecastFixture.pipeline(HOUR, 1, horizon);
    List<Forecast> latest = List.of();
    for (int hour = 0; hour <= hours; hour++) {
      latest =
          pipeline.forecast(
              List.of(
                  Sample.of(
                      SeriesKey.entity("a", "cpu"),
                      ForecastFixture.START + hour * HOUR,
                      values.applyAsDouble(hour) * (1 + noise * random.nextGaussian()),
                      SeriesMetadata.NONE)));
    }
    return latest.get(0).horizons().get(1).curve();
  }

  private static LocalDate date(int hour) {
    return LocalDate.ofEpochDay(ForecastFixture.START / HOUR / DAY + hour / DAY);
  }

  private static double office(int hour) {
    return hour % DAY >= 8 && hour % DAY < 18 ? 20 : 8;
  }

  @Test
  void theFourthEndOfAMonthIsCoveredFromTheDayBeforeAndOtherDaysAreNot() {
    IntToDoubleFunction billing =
        hour -> office(hour) * (date(hour + DAY).getDayOfMonth() == 1 ? 3 : 1);
    int noon = 119 * DAY + 12;
    assertThat(date(noon)).isEqualTo("2025-06-30");
    assertThat(forecast(noon - DAY, DAY, 0.03, billing)[QuantileGrid.P95]).isBetween(57f, 90f);
    assertThat(forecast(noon - 8 * DAY, DAY, 0.03, billing)[QuantileGrid.P95]).isBetween(20f, 25f);
  }

  @Test
  void aFillingDiskHasANarrowBandAWeekAhead() {
    float[] week = forecast(30 * DAY, 7 * DAY, 0.002, hour -> 20 + 2.0 * hour / DAY);
    assertThat(week[QuantileGrid.P02]).isBetween(91f, 94f);
    assertThat(week[QuantileGrid.P98]).isBetween(94f, 97f);
  }

  @Test
  void aQuarterAheadFollowsTheGrowthAndTheDay() {
    IntToDoubleFunction growing = hour -> office(hour) + 0.1 * hour / DAY;
    for (int hour : new int[] {200 * DAY + 3, 200 * DAY + 12}) {
      assertThat((double) forecast(hour, 90 * DAY, 0.02, growing)[QuantileGrid.P50])
          .isCloseTo(growing.applyAsDouble(hour + 90 * DAY), withinPercentage(8));
    }
  }
}
