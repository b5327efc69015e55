package dev.tidemark.lab.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.lab.detectors.EventScorer;
import dev.tidemark.lab.detectors.LabelledWindows;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.Utilization;
import java.time.Duration;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScoreTest {
  private static StepSeries series(int steps, IntToDoubleFunction values) {
    return new StepSeries(IntStream.range(0, steps).mapToDouble(values).toArray());
  }

  @Test
  void unitsServeOnlyAfterTheLeadAndArePaidForAtOnce() {
    StepSeries demand = series(96, hour -> hour % 24 == 12 ? 10 : 2);
    CapacityScore inTime =
        CapacityScore.of(
            demand, series(96, hour -> hour % 24 == 10 || hour % 24 == 11 ? 10 : 2), 48, 2, 24);
    CapacityScore late =
        CapacityScore.of(demand, series(96, hour -> hour % 24 == 11 ? 10 : 2), 48, 2, 24);
    assertThat(inTime.compliance()).isEqualTo(1);
    // Eight units idle for one hour of a day, where a static pool has them idle for 23.
    assertThat(inTime.overStatic()).isCloseTo(1 / 23.0, within(1e-9));
    assertThat(late.compliance()).isCloseTo(23 / 24.0, within(1e-9));
  }

  @Test
  void anEventCountsOnceAndEveryStrayAlarmCounts() {
    long hour = 3_600_000;
    Reading first =
        new Reading(
            SeriesKey.entity("a", "cpu"),
            0,
            hour,
            1,
            0,
            SeriesMetadata.NONE,
            null,
            Utilization.UNKNOWN,
            List.of());
    EventScorer scorer = new EventScorer(Duration.ofHours(2));
    scorer.add(
        List.of(first),
        Stream.of(10, 100, 200)
            .map(at -> new LabelledWindows.Window(at * hour, (at + 1) * hour))
            .toList(),
        List.of(10L, 50L, 98L, 103L, 104L, 150L));
    assertThat(List.of(scorer.events(), scorer.found(), scorer.falseAlarms()))
        .containsExactly(2, 1, 2);
    assertThat(scorer.f1()).isEqualTo(0.4);
  }
}
