package dev.tidemark.cli.backtest.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.spot.batch.BatchJob;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueSimulatorTest {
  @Test
  void tasksQueueForSlots() {
    // Three tasks of 100 s on one slot start at 0, 100 and 200 s.
    assertThat(
            new QueueSimulator(List.of(new BatchJob(0, 1, 1, 100, 3))).run(0, BatchJob.WINDOW, 1))
        .isEqualTo(new QueueSimulator.Shift(3, 300, 1));
  }
}
