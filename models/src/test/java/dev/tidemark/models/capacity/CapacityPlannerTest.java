package dev.tidemark.models.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.explain.Explanation;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.forecast.features.HourlyRange;
import dev.tidemark.models.forecast.features.SeriesFlags;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The safety rules, on random pools with random policies and forecasts that may be far off. */
class CapacityPlannerTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16})
  void safetyRulesHold(int seed) throws IOException {
    Random random = new Random(seed);
    ScalingPolicy.Limits limits =
        new ScalingPolicy.Limits(
            random.nextInt(5),
            seed % 2 == 0 ? 30 : Integer.MAX_VALUE,
            seed % 3 == 0 ? 4 : Integer.MAX_VALUE);
    ScalingPolicy policy =
        new ScalingPolicy(
            0.9 + 0.09 * random.nextDouble(),
            1 + random.nextInt(6),
            new UnitSpec(Double.NaN, Map.of(), 100, 250, 1),
            0.5 + 0.5 * random.nextDouble(),
            random.nextDouble() / 2,
            limits,
            Duration.ofHours(2),
            Duration.ofMinutes(random.nextInt(4) * 15L),
            Duration.ofMinutes(20),
            List.of(),
            Double.NaN,
            new PodRates(Double.NaN, Double.NaN, Double.NaN, Double.NaN));
    CapacityPlanner planner = new CapacityPlanner();
    CapacityPlanner restored = new CapacityPlanner();
    List<Decision> decisions = new ArrayList<>();
    for (int step = 0; step < 400; step++) {
      long time = ForecastFixture.START + step * ForecastFixture.STEP;
      List<Forecast> forecasts = new ArrayList<>();
      for (String resource : List.of("cpu", "memory")) {
        if (step == 0 || random.nextInt(12) > 0) {
          forecasts.add(forecast(resource, time, step < 50, random));
        }
      }
      Decision decision =
          planner
              .decide(time, ForecastFixture.STEP, forecasts, policy, ZoneOffset.UTC)
              .orElseThrow();
      assertThat(
              restored
                  .decide(time, ForecastFixture.STEP, forecasts, policy, ZoneOffset.UTC)
                  .orElseThrow())
          .usingRecursiveComparison()
          .withComparatorForType(Double::compare, Double.class)
          .isEqualTo(decision);
      restored = ForecastFixture.copy(restored, CapacityPlanner::write, CapacityPlanner::read);
      assertThat(decision.units()).isBetween(limits.min(), limits.max());
      assertThat(Math.abs(decision.change())).isLessThanOrEqualTo(limits.maxStep());
      assertThat(decision.change())
          .isEqualTo(step == 0 ? 0 : decision.units() - decisions.get(step - 1).units());
      if (step < 50 || forecasts.size() < 2) {
        assertThat(decision.status().isSure()).isFalse();
        assertThat(decision.units()).isGreaterThanOrEqualTo(step < 50 ? 10 : 0);
      }
      if (forecasts.size() < 2) {
        assertThat(decision.change()).isNotNegative();
      }
      boolean limited = decision.units() == limits.max() || decision.change() == limits.maxStep();
      if (step > 0 && !limited) {
        assertThat(forecasts)
            .allSatisfy(
                forecast ->
                    assertThat(4 * decision.units() * policy.targetUtilization())
                        .isGreaterThanOrEqualTo(forecast.reading().value()));
      }
      if (decision.change() < 0) {
        assertThat(decisions)
            .filteredOn(old -> time - old.time() <= policy.scaleDownDelay().toMillis())
            .allMatch(old -> old.neededUnits() <= decision.units());
      }
      decisions.add(decision);
    }
    assertThat(decisions).anyMatch(decision -> decision.change() < 0);
  }

  @Test
  void aPoolOfManyResourcesNamesOnlyTheBusiest() {
    Random random = new Random(1);
    List<Forecast> forecasts =
        IntStream.range(0, 500)
            .mapToObj(i -> forecast("r" + i, ForecastFixture.START, false, random))
            .toList();
    ScalingPolicy policy =
        new ScalingPolicy(
            0.98,
            1,
            new UnitSpec(Double.NaN, Map.of(), 100, 250, 1),
            1,
            0,
            new ScalingPolicy.Limits(1, Integer.MAX_VALUE, Integer.MAX_VALUE),
            Duration.ofHours(2),
            Duration.ZERO,
            Duration.ofMinutes(20),
            List.of(),
            Double.NaN,
            new PodRates(Double.NaN, Double.NaN, Double.NaN, Double.NaN));
    Decision decision =
        new CapacityPlanner()
            .decide(ForecastFixture.START, ForecastFixture.STEP, forecasts, policy, ZoneOffset.UTC)
            .orElseThrow();
    assertThat(decision.resources()).hasSize(64);
    assertThat(forecasts).allMatch(forecast -> forecast.reading().value() <= 4 * decision.units());
  }

  private static Forecast forecast(String resource, long time, boolean warmingUp, Random random) {
    double level = 50 + 45 * Math.sin(time / 1e7);
    Reading reading =
        new Reading(
            new SeriesKey(SeriesKind.POOL, "web", resource),
            time,
            ForecastFixture.STEP,
            1,
            level * (0.5 + random.nextDouble()),
            new SeriesMetadata(40, null, Map.of(), MemberStatus.UNKNOWN),
            new StepProvenance(time, time, 10, 0, false),
            Utilization.UNKNOWN,
            List.of());
    List<HorizonForecast> horizons = new ArrayList<>();
    for (int horizon = 1; horizon <= 6; horizon++) {
      float[] curve = new float[QuantileGrid.KNOTS];
      for (int knot = 0; knot < curve.length; knot++) {
        curve[knot] = (float) (level * random.nextDouble());
      }
      Arrays.sort(curve);
      horizons.add(new HorizonForecast(horizon, curve, curve));
    }
    return new Forecast(
        reading,
        CalendarContext.at(time, ZoneOffset.UTC),
        new SeriesFlags(warmingUp, false, false, HourlyRange.UNKNOWN),
        horizons,
        Explanation.NONE);
  }
}
