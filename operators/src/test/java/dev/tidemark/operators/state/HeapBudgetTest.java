package dev.tidemark.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
  private static final HeapBudget BUDGET =
      HeapBudget.forSeries(1_000_000, Duration.ofMinutes(5), 5);
  private static final HeapBudget SIX_GB = BUDGET.within(6_000_000_000L, 1);

  private static int seriesIn6Gb(Duration step, int horizons, int slots) {
    return HeapBudget.forSeries(1_000_000, step, horizons)
        .within(6_000_000_000L, slots)
        .seriesThatFit();
  }

  @Test
  void largerSeriesAndMoreSlotsLeaveRoomForFewer() {
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 5, 2)).isBetween(68_000, 70_000);
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 5, 8)).isBetween(17_000, 17_500);
    assertThat(seriesIn6Gb(Duration.ofMinutes(1), 5, 2)).isBetween(30_000, 32_000);
    assertThat(seriesIn6Gb(Duration.ofMinutes(5), 24, 2)).isBetween(33_000, 35_000);
  }

  @Test
  void theHeapThatIsAdvisedHoldsTheSeriesAndLittleMore() {
    for (int series : new int[] {1000, 50_000, 200_000, 1_000_000}) {
      long advised = SIX_GB.heapFor(series);
      long survivorSpace = advised / 5 / 3;
      assertThat(BUDGET.within(advised - survivorSpace, 1).seriesThatFit())
          .isBetween(series - 1, series + 1);
    }
  }

  @Test
  void historiesComeFirstAndBothPartsStayWithinTheShare() {
    for (long reporting = 0; reporting < 400_000; reporting += 10_000) {
      long histories = SIX_GB.historiesThatFit(reporting);
      long others = SIX_GB.othersThatFit(reporting);

      assertThat(histories).isGreaterThanOrEqualTo(Math.min(reporting, 210_000));
      assertThat(others >= reporting).isEqualTo(reporting <= SIX_GB.seriesThatFit());
      assertThat(
              histories * BUDGET.historyBytes()
                  + others * (BUDGET.seriesBytes() - BUDGET.historyBytes()))
          .isBetween(3_599_000_000L, 3_600_000_000L);
    }
  }

  @Test
  void seriesThatHaveStoppedReportingStopCounting() {
    ReportingSeries reporting = new ReportingSeries();
    long count = 0;
    for (int step = 0; step < 60; step++) {
      for (int series = 0; series < (step < 30 ? 100 : 10); series++) {
        count = reporting.count(step);
      }
      assertThat(count).isEqualTo(step < 53 ? 100 : 10);
    }
  }
}
