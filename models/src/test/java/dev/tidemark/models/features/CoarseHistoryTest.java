package dev.tidemark.models.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.series.Kind;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class CoarseHistoryTest {
  private static final int WEEK = 168;

  /** What last year says of a day that is a week ahead, in a week that then had twice the load. */
  private static float yearAgoAnchor(Kind kind) {
    Timeline timeline = new Timeline(3_600_000, ZoneOffset.UTC);
    SeriesMemory memory = new SeriesMemory();
    long first = ForecastFixture.START / timeline.length;
    for (int hour = 0; hour < 59 * WEEK + 12; hour++) {
      memory.observe(timeline, first + hour, hour / WEEK == 8 ? 20 : 10, new int[] {WEEK}, kind);
    }
    HorizonView view = new HorizonView(new SeriesView(timeline, memory), memory.diffs.get(0));
    return view.points[Anchors.valueNames().indexOf("year-ago-day")];
  }

  @Test
  void onlyAPoolRemembersAYear() {
    assertThat(yearAgoAnchor(Kind.POOL)).isEqualTo(20);
    assertThat(yearAgoAnchor(Kind.ENTITY)).isNaN();
  }
}
