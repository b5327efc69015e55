package dev.tidemark.cli.backtest.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.capacity.Footprint;
import dev.tidemark.models.capacity.PodRates;
import dev.tidemark.models.capacity.ScalingPolicy;
import dev.tidemark.models.capacity.UnitSpec;
import dev.tidemark.models.series.Owner;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScalingBaselineTest {
  /** One unit of load but for five in steps 10 and 11, and decisions that react to it. */
  private static DemandTrace trace() {
    return trace(step -> step == 10 || step == 11 ? 5 : 1);
  }

  private static DemandTrace trace(IntUnaryOperator decided) {
    ScalingPolicy policy =
        new ScalingPolicy(
            0.98,
            3,
            new UnitSpec(1, Map.of(), 100, 300, 0.5),
            1,
            0,
            new ScalingPolicy.Limits(1, 100, 100),
            Duration.ofHours(2),
            Duration.ZERO,
            Duration.ofHours(4),
            List.of(),
            Double.NaN,
            new PodRates(Double.NaN, Double.NaN, Double.NaN, Double.NaN));
    DemandTrace trace = new DemandTrace(policy, 3_600_000, 0);
    for (int step = 0; step < 23; step++) {
      int load = step == 10 || step == 11 ? 5 : 1;
      trace.add(
          new Decision(
              "web",
              step * 3_600_000L,
              decided.applyAsInt(step),
              load,
              0,
              1,
              0,
              Decision.Status.OK,
              "cpu",
              List.of(),
              load,
              1,
              "",
              List.of(),
              false,
              List.of(),
              null,
              Footprint.UNKNOWN));
    }
    return trace;
  }

  @Test
  void unitsThatComeTooLateArePaidForAndServeNothing() {
    // Twenty steps are judged. Five units are paid for in steps 11 and 12, and one serves
    // throughout.
    assertThat(ScalingBaseline.TIDEMARK.outcome(trace()))
        .usingRecursiveComparison()
        .withComparatorForType(
            Comparator.comparingLong(value -> Math.round(value * 1e6)), Double.class)
        .isEqualTo(new ScalingOutcome(20, 18, 28, 8, 2, 2.8 + 20 * 0.2, 14));
  }

  @Test
  void foresightOrdersALeadTimeAhead() {
    ScalingOutcome outcome = ScalingBaseline.FORESIGHT.outcome(trace());
    assertThat(outcome.compliance()).isEqualTo(1);
    assertThat(outcome.unitHours()).isEqualTo(20 + 4 * 4);
    assertThat(ScalingBaseline.STATIC_PEAK.outcome(trace()).unitHours()).isEqualTo(100);
  }

  @Test
  void theTunedRuleCoversAsMuchAsTidemarkAndNeverCostsMoreThanThePeak() {
    DemandTrace safe = trace(step -> 6);
    assertThat(ScalingBaseline.HPA.outcome(safe).compliance()).isEqualTo(0.9);
    assertThat(ScalingBaseline.TUNED_HPA.outcome(safe).compliance()).isEqualTo(1);
    assertThat(ScalingBaseline.TUNED_HPA.outcome(safe).unitHours()).isEqualTo(100);
    assertThat(ScalingBaseline.TUNED_HPA.outcome(trace()).compliance()).isEqualTo(0.9);
    assertThat(ScalingBaseline.TUNED_HPA.outcome(trace()).unitHours()).isLessThan(100);
  }

  @Test
  void whatRanIsUnknownWithoutTheMembersSize() {
    assertThat(ScalingBaseline.ACTUAL.outcome(trace()).steps()).isZero();
  }

  /** Six days of a workload whose load needs one pod, and that ran so many in each hour. */
  private static DemandTrace pods(String kind, IntUnaryOperator running) {
    DemandTrace trace = new DemandTrace(trace().policy(), 3_600_000, 0);
    IntStream.range(0, 6 * 24)
        .filter(hour -> running.applyAsInt(hour) > 0)
        .forEach(
            hour ->
                trace.add(
                    new Decision(
                        "shop/web",
                        hour * 3_600_000L,
                        1,
                        1,
                        0,
                        1,
                        0,
                        Decision.Status.OK,
                        "cpu",
                        List.of(),
                        0.5,
                        1,
                        "",
                        List.of(),
                        false,
                        List.of(),
                        new Owner(kind, "shop", "web", ""),
                        new Footprint(
                            running.applyAsInt(hour), running.applyAsInt(hour), 0, 1, 0, 1))));
    return trace;
  }

  private static double meanUnits(DemandTrace trace) {
    ScalingOutcome outcome = ScalingBaseline.TIDEMARK.outcome(trace);
    return outcome.unitHours() / outcome.steps();
  }

  @Test
  void noSavingIsCountedFromASinglePodFromStateOrFromEmptyNights() {
    IntUnaryOperator oneOutage = hour -> hour >= 50 && hour < 60 ? 1 : 3;

    assertThat(meanUnits(pods("Deployment", oneOutage))).isEqualTo(2);
    assertThat(meanUnits(pods("Deployment", hour -> 1))).isEqualTo(1);
    assertThat(meanUnits(pods("StatefulSet", oneOutage))).isGreaterThan(2.8);
    assertThat(meanUnits(pods("StatefulSet", hour -> hour % 24 < 12 ? 3 : 5))).isEqualTo(2);
    assertThat(meanUnits(pods("Deployment", hour -> hour % 24 < 12 ? 4 : 0))).isEqualTo(4);
  }

  @Test
  void aSaturatedStepIsNeverCovered() {
    DemandTrace trace =
        new DemandTrace(new Settings(Map.of("step", "1h")).policies().of("web"), 3_600_000, 0);
    for (int hour = 0; hour <= 10; hour++) {
      trace.add(
          new Decision(
              "web",
              hour * 3_600_000L,
              20,
              20,
              0,
              10,
              0,
              Decision.Status.OK,
              "cpu",
              List.of(),
              10,
              1,
              "",
              List.of(),
              hour > 6,
              List.of(),
              null,
              Footprint.UNKNOWN));
    }
    assertThat(ScalingBaseline.TIDEMARK.outcome(trace).covered()).isEqualTo(6);
  }
}
