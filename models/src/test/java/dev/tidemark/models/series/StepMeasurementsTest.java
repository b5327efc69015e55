package dev.tidemark.models.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StepMeasurementsTest {
  private static final SeriesKey SERIES = SeriesKey.entity("host", "cpu");

  @Test
  void anySamplesComeBackAsTheyWereAdded() {
    Random random = new Random(1);
    for (int trial = 0; trial < 50; trial++) {
      int parts = 1 + random.nextInt(100);
      List<Sample> samples =
          Stream.generate(
                  () ->
                      new Sample(
                          SERIES,
                          new Measurement(
                              random.nextInt(5),
                              "core" + random.nextInt(parts),
                              random.nextGaussian(),
                              random.nextBoolean()
                                  ? AggregationRule.PLAIN
                                  : AggregationRule.CAPACITY,
                              new SeriesMetadata(
                                  random.nextInt(2), null, Map.of(), MemberStatus.UNKNOWN),
                              "container" + random.nextInt(2),
                              null)))
              .limit(1 + random.nextInt(300))
              .toList();
      StepMeasurements measurements = new StepMeasurements(samples.get(0));
      samples.stream().skip(1).map(Sample::measurement).forEach(measurements::add);

      List<Sample> given = new ArrayList<>();
      measurements.forEach(given::add);
      assertThat(given).isEqualTo(samples);
    }
  }

  @Test
  void aFurtherScrapeOfManyPartsStoresOnlyItsTimesAndValues() throws IOException {
    StepMeasurements measurements =
        new StepMeasurements(
            new Sample(
                SERIES,
                new Measurement(0, "", 1, AggregationRule.PLAIN, SeriesMetadata.NONE, "", null)));
    int[] sizes = new int[2];
    for (int scrape = 0; scrape < sizes.length; scrape++) {
      for (int part = 0; part < 500; part++) {
        measurements.add(
            new Measurement(
                scrape,
                "core" + part,
                part + scrape,
                AggregationRule.PLAIN,
                SeriesMetadata.NONE,
                "",
                null));
      }
      DataOutputStream out = new DataOutputStream(OutputStream.nullOutputStream());
      measurements.write(out);
      sizes[scrape] = out.size();
    }
    assertThat(sizes[1] - sizes[0]).isEqualTo(500 * 20);
  }
}
