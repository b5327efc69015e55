package dev.tidemark.models.spot.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.series.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ArrivalCounterTest {
  private static final List<JobClass> CLASSES =
      List.of(new JobClass("small", 1, 2), new JobClass("large", 8, 16));

  @Test
  void anEmptyWindowIsZeroAndTasksRunUntilTheyEnd() {
    ArrivalCounter arrivals = new ArrivalCounter();
    List<Reading> readings = new ArrayList<>();
    List<BatchJob> jobs =
        List.of(
            new BatchJob(0, 1.5, 2, 2000, 3),
            new BatchJob(0, 1, 1, 900, 1),
            new BatchJob(0, 6, 20, 60, 2));
    List<Long> running = new ArrayList<>();
    for (int window = 1; window <= 3; window++) {
      running.add(
          arrivals
              .close(
                  window * BatchJob.WINDOW - 1,
                  window == 1 ? jobs : List.of(),
                  true,
                  CLASSES,
                  readings::add)
              .get(0)
              .running());
    }
    assertThat(readings).extracting(Reading::value).containsExactly(4.0, 2.0, 0.0, 0.0, 0.0, 0.0);
    assertThat(running).containsExactly(3L, 3L, 0L);
  }

  @Test
  void aDurationSaysNothingUntilItHasPassed() {
    Function<Double, List<ClassWindowStats>> classStats =
        seconds ->
            new ArrivalCounter()
                .close(
                    BatchJob.WINDOW - 1,
                    List.of(new BatchJob(0, 1, 2, seconds, 5)),
                    true,
                    CLASSES,
                    reading -> {});
    assertThat(classStats.apply(901.0)).isEqualTo(classStats.apply(90_000.0));
  }
}
