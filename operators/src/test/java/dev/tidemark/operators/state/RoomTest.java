package dev.tidemark.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RoomTest {
  private static int seriesIn6Gb(Duration step, int horizons, int slots) {
    return Room.forSeries(1_000_000, step, horizons).seriesThatFit(6_000_000_000L, slots);
  }

  @Test
  void largerSeriesAndMoreSlotsLeaveRoomForFewer() {
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 5, 2)).isBetween(56_000, 59_000);
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 5, 8)).isBetween(14_000, 14_700);
    assertThat(seriesIn6Gb(Duration.ofMinutes(1), 5, 2)).isBetween(25_000, 27_000);
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 24, 2)).isBetween(28_000, 29_000);
  }

  @Test
  void theHeapThatIsAdvisedHoldsTheSeriesAndLittleMore() {
    Room room = Room.forSeries(1_000_000, Duration.ofMinutes(5), 5);
    for (int series : new int[] {1000, 50_000, 200_000, 1_000_000}) {
      assertThat(room.seriesThatFit(room.heapFor(series), 1)).isBetween(series - 1, series + 1);
    }
  }
}
