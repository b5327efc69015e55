package dev.tidemark.models.forecast.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.models.ForecastFixture;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PeriodMeansTest {
  @Test
  void itHoldsTheMeansOfTheLatestClosedPeriodsWhateverTheGaps() throws IOException {
    Random random = new Random(1);
    int kept = 9;
    PeriodMeans means = new PeriodMeans();
    Map<Long, DoubleSummaryStatistics> expected = new HashMap<>();
    long period = 0;
    for (int i = 0; i < 2000; i++) {
      period += random.nextInt(3) > 0 ? 0 : random.nextInt(8) > 0 ? 1 : random.nextInt(15);
      float value = random.nextFloat();
      means.add(period, value, kept, 2);
      expected.computeIfAbsent(period, unused -> new DoubleSummaryStatistics()).accept(value);
      means = ForecastFixture.copy(means, PeriodMeans::write, PeriodMeans::read);
      for (long asked = period - kept - 2; asked <= period + 1; asked++) {
        DoubleSummaryStatistics values = expected.get(asked);
        if (values != null && values.getCount() >= 2 && asked < period && asked >= period - kept) {
          assertThat(means.get(asked)).isCloseTo((float) values.getAverage(), within(1e-5f));
        } else {
          assertThat(means.get(asked)).isNaN();
        }
      }
    }
  }
}
