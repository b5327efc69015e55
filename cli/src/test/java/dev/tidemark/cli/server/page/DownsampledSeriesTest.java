package dev.tidemark.cli.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class DownsampledSeriesTest {
  @Test
  void itHoldsTheHighestOfEachOfTheLatestBucketsInAnyOrderOfArrival() {
    SplittableRandom random = new SplittableRandom(1);
    for (int run = 0; run < 200; run++) {
      int capacity = random.nextInt(1, 40);
      DownsampledSeries series = new DownsampledSeries(10, capacity, 2);
      NavigableMap<Long, Float> expected = new TreeMap<>();
      long time = 100_000;
      for (int i = 0; i < 100; i++) {
        time += random.nextInt(20) == 0 ? random.nextInt(-500, 900) : random.nextInt(-15, 25);
        float value = random.nextInt(100);
        series.keepHighest(time, 1, value);
        expected.merge(time / 10, value, Math::max);
        expected.headMap(expected.lastKey() - capacity, true).clear();
      }
      for (long bucket = expected.lastKey() - 60; bucket < expected.lastKey() + 5; bucket++) {
        assertThat(Float.valueOf(series.get(10 * bucket, 1)))
            .isEqualTo(expected.getOrDefault(bucket, Float.NaN));
        assertThat(series.get(10 * bucket, 0)).isNaN();
      }
    }
  }
}
