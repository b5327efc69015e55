package dev.tidemark.models.series;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A point and the series that it belongs to. */
public record Sample(SeriesKey series, Point point) {
  public static Sample of(SeriesKey series, long time, double value, Traits traits) {
    return new Sample(series, new Point(time, "", value, Meter.PLAIN, traits, "", null));
  }

  public void write(DataOutput out) throws IOException {
    series.write(out);
    point.write(out);
  }

  public static Sample read(DataInput in) throws IOException {
    return new Sample(SeriesKey.read(in), Point.read(in));
  }
}
