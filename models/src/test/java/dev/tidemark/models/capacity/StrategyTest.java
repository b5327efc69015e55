package dev.tidemark.models.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.series.Owner;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StrategyTest {
  /** One unit of load but for five in steps 10 and 11, and decisions that react to it. */
  private static Course course() {
    return course(step -> step == 10 || step == 11 ? 5 : 1);
  }

  private static Course course(IntUnaryOperator decided) {
    Policy policy =
        new Policy(
            0.98,
            3,
            new Unit(1, Map.of(), 100, 300, 0.5),
            1,
            0,
            new Policy.Limits(1, 100, 100),
            Duration.ofHours(2),
            Duration.ZERO,
            Duration.ofHours(4),
            List.of(),
            Double.NaN,
            new PodRates(Double.NaN, Double.NaN, Double.NaN, Double.NaN));
    Course course = new Course(policy, 3_600_000, 0);
    for (int step = 0; step < 23; step++) {
      int load = step == 10 || step == 11 ? 5 : 1;
      course.add(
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
    return course;
  }

  @Test
  void unitsThatComeTooLateArePaidForAndServeNothing() {
    // Twenty steps are judged. Five units are paid for in steps 11 and 12, and one serves
    // throughout.
    assertThat(Strategy.TIDEMARK.bill(course()))
        .usingRecursiveComparison()
        .withComparatorForType(
            Comparator.comparingLong(value -> Math.round(value * 1e6)), Double.class)
        .isEqualTo(new Bill(20, 18, 28, 8, 2, 2.8 + 20 * 0.2, 14));
  }

  @Test
  void foresightOrdersALeadTimeAhead() {
    Bill bill = Strategy.FORESIGHT.bill(course());
    assertThat(bill.compliance()).isEqualTo(1);
    assertThat(bill.unitHours()).isEqualTo(20 + 4 * 4);
    assertThat(Strategy.STATIC_PEAK.bill(course()).unitHours()).isEqualTo(100);
  }

  @Test
  void theTunedRuleCoversAsMuchAsTidemarkAndNeverCostsMoreThanThePeak() {
    Course safe = course(step -> 6);
    assertThat(Strategy.HPA.bill(safe).compliance()).isEqualTo(0.9);
    assertThat(Strategy.TUNED_HPA.bill(safe).compliance()).isEqualTo(1);
    assertThat(Strategy.TUNED_HPA.bill(safe).unitHours()).isEqualTo(100);
    assertThat(Strategy.TUNED_HPA.bill(course()).compliance()).isEqualTo(0.9);
    assertThat(Strategy.TUNED_HPA.bill(course()).unitHours()).isLessThan(100);
  }

  @Test
  void whatRanIsUnknownWithoutTheMembersSize() {
    assertThat(Strategy.ACTUAL.bill(course()).steps()).isZero();
  }

  /** Six days of a workload whose load needs one pod, and that ran so many in each hour. */
  private static Course pods(String kind, IntUnaryOperator running) {
    Course course = new Course(course().policy(), 3_600_000, 0);
    IntStream.range(0, 6 * 24)
        .filter(hour -> running.applyAsInt(hour) > 0)
        .forEach(
            hour ->
                course.add(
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
    return course;
  }

  private static double meanUnits(Course course) {
    Bill bill = Strategy.TIDEMARK.bill(course);
    return bill.unitHours() / bill.steps();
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
}
