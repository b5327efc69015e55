package dev.tidemark.models.series;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A point and the series that it belongs to. */
public record Sample(SeriesKey series, Measurement measurement) {
  public static Sample of(SeriesKey series, long time, double value, SeriesMetadata metadata) {
    return new Sample(
        series, new Measurement(time, "", value, AggregationRule.PLAIN, metadata, "", null));
  }

  public void write(DataOutput out) throws IOException {
    series.write(out);
    measurement.write(out);
  }

  public static Sample read(DataInput in) throws IOException {
    return new Sample(SeriesKey.read(in), Measurement.read(in));
  }
}
