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
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 5, 2)).isBetween(44_000, 47_000);
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 5, 8)).isBetween(11_000, 11_700);
    assertThat(seriesIn6Gb(Duration.ofMinutes(1), 5, 2)).isBetween(22_000, 24_000);
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 24, 2)).isBetween(24_000, 26_000);
  }
}
