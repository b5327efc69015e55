package dev.tidemark.models.series.synthetic;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadTest {
  private static final long START = Instant.parse("2025-03-03T00:00:00Z").toEpochMilli();

  @Test
  void aSeedFixesTheWorkload() {
    assertThat(values(Archetype.BATCH, 1, 5))
        .containsExactly(values(Archetype.BATCH, 1, 5))
        .isNotEqualTo(values(Archetype.BATCH, 2, 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 60})
  void valuesAreBoundedAndSomeAreGaps(int minutes) {
    long gaps = 0;
    for (Archetype archetype : Archetype.values()) {
      for (int seed = 0; seed < 30; seed++) {
        double[] values = values(archetype, seed, minutes);
        assertThat(Arrays.stream(values).filter(value -> value < 0 || value > 1e4)).isEmpty();
        gaps += Arrays.stream(values).filter(Double::isNaN).count();
      }
    }
    assertThat(gaps).isBetween(1L, 15_000L);
  }

  @Test
  void mostServicesAreMoreLikeYesterdayThanLikeHalfADayAgo() {
    long daily =
        IntStream.range(0, 50)
            .mapToObj(seed -> values(Archetype.SERVICE, seed, 15))
            .filter(values -> distance(values, 96) < distance(values, 48))
            .count();
    assertThat(daily).isGreaterThan(40);
  }

  private static double distance(double[] values, int lag) {
    return IntStream.range(lag, values.length)
        .mapToDouble(i -> Math.abs(values[i] - values[i - lag]))
        .filter(Double::isFinite)
        .average()
        .orElseThrow();
  }

  private static double[] values(Archetype archetype, long seed, int minutes) {
    Workload workload = new Workload(archetype, seed);
    return IntStream.range(0, 2000)
        .mapToDouble(i -> workload.next(START + i * 60_000L * minutes, 60_000L * minutes))
        .toArray();
  }
}
