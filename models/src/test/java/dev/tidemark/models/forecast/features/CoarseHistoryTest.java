package dev.tidemark.models.forecast.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.series.SeriesKind;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class CoarseHistoryTest {
  private static final int WEEK = 168;

  /** What last year says of a day that is a week ahead, in a week that then had twice the load. */
  private static float yearAgoAnchor(SeriesKind kind) {
    StepClock clock = new StepClock(3_600_000, ZoneOffset.UTC);
    SeriesFeatureState memory = new SeriesFeatureState();
    long first = ForecastFixture.START / clock.length;
    for (int hour = 0; hour < 59 * WEEK + 12; hour++) {
      memory.observe(clock, first + hour, hour / WEEK == 8 ? 20 : 10, new int[] {WEEK}, kind);
    }
    HorizonView view = new HorizonView(new SeriesView(clock, memory), memory.diffs.get(0));
    return view.points[Anchors.valueNames().indexOf("year-ago-day")];
  }

  @Test
  void onlyAPoolRemembersAYear() {
    assertThat(yearAgoAnchor(SeriesKind.POOL)).isEqualTo(20);
    assertThat(yearAgoAnchor(SeriesKind.ENTITY)).isNaN();
  }
}
