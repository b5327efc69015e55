package dev.tidemark.models.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AwkwardSeriesTest {
  @Test
  void theFirstForecastsStayNearWhatHasBeenSeen() {
    Random random = new Random(1);
    for (Forecast forecast :
        ForecastFixture.lone(3 * ForecastFixture.DAY, step -> 50 + random.nextGaussian())) {
      assertThat(forecast.horizons())
          .as("step %d", forecast.reading().count())
          .allSatisfy(
              prediction -> assertThat(prediction.curve()[QuantileGrid.P98]).isBetween(45f, 75f));
    }
  }

  private static final double[] PROBITS =
      DoubleStream.of(0.0001, 0.02, 0.1, 0.5, 0.8, 0.95, 0.99, 0.999, 0.99999)
          .map(QuantileGrid::probit)
          .toArray();

  @ParameterizedTest
  @ValueSource(doubles = {0, 7})
  void aConstantIsForecastAsItself(double constant) {
    assertThat(ForecastFixture.lone(500, step -> constant))
        .hasSize(500)
        .allSatisfy(forecast -> assertThat(quantiles(forecast)).containsOnly(constant));
  }

  @Test
  void aRampToZeroIsNeverForecastBelowIt() {
    List<Forecast> forecasts =
        ForecastFixture.lone(500, step -> step < 400 ? 100 - step / 4.0 : step % 2 * -7e-10);
    assertThat(
            forecasts.stream()
                .flatMapToDouble(forecast -> DoubleStream.of(quantiles(forecast)))
                .min())
        .hasValue(0);
  }

  @Test
  void aSeriesThatHasBeenNegativeMayBeForecastSo() {
    Forecast last = ForecastFixture.lone(500, step -> 50 - step / 4.0).get(499);
    assertThat(last.quantile(last.horizons().get(0), 0)).isCloseTo(-75, within(1.0));
  }

  @Test
  void valuesAboveCapacityAreKept() {
    InMemoryPipeline pipeline = ForecastFixture.pipeline(ForecastFixture.STEP, 1);
    Forecast last = null;
    for (int step = 0; step < 100; step++) {
      last =
          pipeline
              .forecast(
                  List.of(
                      Sample.of(
                          SeriesKey.entity("a", "cpu"),
                          ForecastFixture.START + step * ForecastFixture.STEP,
                          6 + step % 2 * 0.1,
                          new SeriesMetadata(4, null, Map.of(), MemberStatus.UNKNOWN))))
              .get(0);
    }
    assertThat(last.quantile(last.horizons().get(0), 0)).isBetween(5.9, 6.2);
  }

  @Test
  void bytesAndGigabytesGiveTheSameForecasts() {
    double[] values = new Random(1).doubles(700).toArray();
    IntToDoubleFunction gigabytes = step -> 8 + Math.sin(step / 46.0) + values[step];
    List<Forecast> small = ForecastFixture.lone(values.length, gigabytes);
    for (double factor : new double[] {1 << 30, 1e9}) {
      List<Forecast> large =
          ForecastFixture.lone(values.length, step -> factor * gigabytes.applyAsDouble(step));
      for (int step = 0; step < values.length; step++) {
        // A power of two changes no rounding. Any other factor can tip a comparison now and then.
        assertThat(
                DoubleStream.of(quantiles(large.get(step))).map(value -> value / factor).toArray())
            .containsExactly(quantiles(small.get(step)), within(factor == 1e9 ? 0.05 : 0));
      }
    }
  }

  @Test
  void quantilesAreFiniteAndOrderedWhateverTheValues() {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      double[] menu = {
        0, 1e18, -1e18, 1e-30, 1e-44, 1, Double.NaN, Math.pow(10, random.nextInt(36) - 18)
      };
      double usual = menu[seed % 6];
      double wild = Math.pow(10, -random.nextInt(3));
      for (Forecast forecast :
          ForecastFixture.lone(
              400,
              step -> random.nextDouble() < wild ? menu[random.nextInt(menu.length)] : usual)) {
        for (HorizonForecast prediction : forecast.horizons()) {
          double[] quantiles =
              DoubleStream.of(PROBITS)
                  .map(probit -> forecast.quantile(prediction, probit))
                  .toArray();
          assertThat(DoubleStream.of(quantiles).allMatch(Double::isFinite))
              .as("seed %d", seed)
              .isTrue();
          assertThat(quantiles).isSorted();
        }
      }
    }
  }

  @Test
  void oneAbsurdSeriesDoesNotSpoilItsCohort() {
    Random random = new Random(1);
    InMemoryPipeline pipeline = ForecastFixture.pipeline(ForecastFixture.STEP, 1, 12);
    List<Forecast> last = List.of();
    for (int step = 0; step < 900; step++) {
      long time = ForecastFixture.START + step * ForecastFixture.STEP;
      last =
          pipeline.forecast(
              List.of(
                  ForecastFixture.sample("calm", time, 50 + random.nextGaussian()),
                  ForecastFixture.sample(
                      "wild", time, step % 97 == 96 ? 1e18 : 1e-30 * random.nextDouble())));
    }
    float[] calm = last.get(0).horizons().get(0).curve();
    assertThat(calm[QuantileGrid.P10]).isBetween(47.5f, 49.5f);
    assertThat(calm[QuantileGrid.P90]).isBetween(50.5f, 52.5f);
  }

  @Test
  void warmingUpEndsAfterADayAndReturnsWhenTheHistoryIsGone() {
    int gapEnd = 12 * ForecastFixture.DAY;
    List<Long> changes = new ArrayList<>();
    boolean warming = false;
    for (Forecast forecast :
        ForecastFixture.lone(
            gapEnd + ForecastFixture.DAY,
            step -> step < 2 * ForecastFixture.DAY || step >= gapEnd ? step % 7 : Double.NaN)) {
      if (forecast.flags().warmingUp() != warming) {
        warming = !warming;
        changes.add((forecast.reading().time() - ForecastFixture.START) / ForecastFixture.STEP);
      }
    }
    assertThat(changes)
        .containsExactly(
            0L, (long) ForecastFixture.DAY, (long) gapEnd, gapEnd + ForecastFixture.DAY / 2 - 1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025-03-30", "2025-10-26"})
  void aMorningRampFollowsLocalTimeAcrossAClockChange(String change) {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    LocalDate day = LocalDate.parse(change);
    Duration step = Duration.ofMinutes(15);
    InMemoryPipeline pipeline =
        ForecastFixture.pipeline(
            step, berlin, ForecastFixture.MODEL, LearnFunction.State::inMemory, 24);
    Random random = new Random(1);
    Map<LocalDateTime, Float> medians = new HashMap<>();
    int stepsOnTheDay = 0;
    for (ZonedDateTime time = day.minusDays(10).atStartOfDay(berlin);
        time.toLocalDate().isBefore(day.plusDays(2));
        time = time.plus(step)) {
      double value = (time.getHour() >= 9 && time.getHour() < 17 ? 80 : 20) + random.nextGaussian();
      Forecast forecast =
          pipeline
              .forecast(
                  List.of(ForecastFixture.sample("a", time.toInstant().toEpochMilli(), value)))
              .get(0);
      medians.put(
          time.plusHours(6).toLocalDateTime(),
          forecast.horizons().get(0).curve()[QuantileGrid.P50]);
      stepsOnTheDay +=
          forecast.context().weekday() == DayOfWeek.SUNDAY
                  && time.toLocalDate().isAfter(day.minusDays(3))
              ? 1
              : 0;
    }
    assertThat(stepsOnTheDay).isEqualTo(4 * (day.getMonth() == Month.MARCH ? 23 : 25));
    for (LocalDate date : List.of(day, day.plusDays(1))) {
      assertThat(medians.get(date.atTime(8, 30))).isLessThan(30);
      assertThat(medians.get(date.atTime(9, 15))).isGreaterThan(70);
    }
  }

  private static double[] quantiles(Forecast forecast) {
    return forecast.horizons().stream()
        .flatMapToDouble(
            prediction ->
                DoubleStream.of(PROBITS)
                    .skip(1)
                    .limit(6)
                    .map(probit -> forecast.quantile(prediction, probit)))
        .toArray();
  }
}
