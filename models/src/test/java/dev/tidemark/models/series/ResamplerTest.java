package dev.tidemark.models.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ResamplerTest {
  private static final SeriesKey SERIES = SeriesKey.entity("web-1", "cpu");
  private static final long STEP = 300_000;
  private static final long DAY = 288 * STEP;

  private final Resampler resampler = new Resampler();

  @Test
  void averagesDistinctPointsAndSumsParts() {
    assertThat(
            close(
                    0,
                    measurement(0, "a", 1),
                    measurement(0, "a", 1),
                    measurement(10, "a", 4),
                    measurement(0, "b", 10))
                .value())
        .isEqualTo(12.5);
  }

  @Test
  void theOrderOfArrivalChangesNothing() {
    Random random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      List<Measurement> measurements = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        measurements.add(
            new Measurement(
                random.nextInt(3),
                "",
                random.nextInt(3) * 0.1,
                AggregationRule.PLAIN,
                new SeriesMetadata(
                    random.nextInt(3) + 1, "p" + random.nextInt(3), Map.of(), MemberStatus.UNKNOWN),
                "",
                null));
      }
      Reading first =
          new Resampler().close(SERIES, 0, STEP, new ArrayList<>(measurements)).orElseThrow();
      Collections.shuffle(measurements, random);
      assertThat(new Resampler().close(SERIES, 0, STEP, measurements).orElseThrow())
          .isEqualTo(first);
    }
  }

  @Test
  void capacityAndPoolStayWithTheSeriesUntilChanged() {
    close(
        0,
        new Measurement(
            0,
            "",
            1,
            AggregationRule.PLAIN,
            new SeriesMetadata(4, "web", Map.of(), MemberStatus.UNKNOWN),
            "",
            null));
    Reading reading =
        close(
            STEP,
            new Measurement(
                STEP,
                "",
                1,
                AggregationRule.PLAIN,
                new SeriesMetadata(8, null, Map.of(), MemberStatus.UNKNOWN),
                "",
                null));
    assertThat(reading.metadata())
        .isEqualTo(new SeriesMetadata(8, "web", Map.of(), MemberStatus.UNKNOWN));
    assertThat(reading.count()).isEqualTo(2);
  }

  @Test
  void aYoungSeriesOutlivesADayOfSilenceAndNoMore() {
    close(0, measurement(0, "", 1));
    assertThat(close(STEP + DAY, measurement(STEP + DAY, "", 1)).count()).isEqualTo(2);
    assertThat(close(3 * STEP + 2 * DAY, measurement(3 * STEP + 2 * DAY, "", 1)).count())
        .isEqualTo(1);
  }

  @Test
  void anEstablishedSeriesOutlivesFiveWeeks() {
    LongStream.range(0, 288).forEach(step -> close(step * STEP, measurement(step * STEP, "", 1)));
    assertThat(close(36 * DAY, measurement(36 * DAY, "", 1)).count()).isEqualTo(289);
    assertThat(close(72 * DAY, measurement(72 * DAY, "", 1)).count()).isEqualTo(1);
  }

  @Test
  void keysStayApartWhateverTheNamesHold() {
    assertThat(SeriesKey.entity("a/b", "c").id()).isEqualTo("entity/a/b/c");
    assertThat(SeriesKey.entity("a", "b/c").id()).isEqualTo("entity/a/b%2Fc");
    assertThat(SeriesKey.entity("a", "b%2Fc").id()).isEqualTo("entity/a/b%252Fc");
  }

  private Reading close(long time, Measurement... measurements) {
    return resampler.close(SERIES, time, STEP, Arrays.asList(measurements)).orElseThrow();
  }

  private static Measurement measurement(long time, String part, double value) {
    return new Measurement(time, part, value, AggregationRule.PLAIN, SeriesMetadata.NONE, "", null);
  }

  @Test
  void aCounterThatJittersAndRestartsGivesNoSpikeAndNoNegativeRate() throws IOException {
    Resampler counter = new Resampler();
    List<Double> rates = new ArrayList<>();
    long time = ForecastFixture.START;
    for (double total : new double[] {1000, 1010, 1009.99, 1020, 3, 13}) {
      counter
          .close(
              SeriesKey.entity("a", "cpu"),
              time,
              10_000,
              new ArrayList<>(
                  List.of(
                      new Measurement(
                          time,
                          "",
                          total,
                          AggregationRule.PLAIN.counting(true),
                          SeriesMetadata.NONE,
                          "",
                          null))))
          .ifPresent(reading -> rates.add(Math.rint(1000 * reading.value()) / 1000));
      counter = ForecastFixture.copy(counter, Resampler::write, Resampler::read);
      time += 10_000;
    }
    assertThat(rates).containsExactly(1.0, 0.0, 1.001, 1.0);
  }
}
