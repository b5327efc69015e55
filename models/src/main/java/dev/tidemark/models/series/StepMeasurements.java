package dev.tidemark.models.series;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The points of a series' open step, combined: those that differ only in time and value share the
 * rest. They can't be summed until the step closes, since a repeat must count once and a counter
 * must be read in order of time.
 */
public final class StepMeasurements {
  /** Parts come in the same order at each scrape, so a match is near the last one or not at all. */
  private static final int MOST_TRIED = 32;

  private static final int FIXED_BYTES = 350;
  private static final int TEMPLATE_BYTES = 300;
  private static final int POINT_BYTES = 40;

  private static final int TIME = 0;
  private static final int VALUE = 1;
  private static final int TEMPLATE = 2;
  private static final int FIELDS = 3;

  private final SeriesKey series;
  private final List<Measurement> templates;
  private long[] fields = new long[FIELDS];
  private transient int lastMatch;
  private int size;

  public StepMeasurements(Sample first) {
    this(first.series(), new ArrayList<>(1));
    add(first.measurement());
  }

  private StepMeasurements(SeriesKey series, List<Measurement> templates) {
    this.series = series;
    this.templates = templates;
  }

  public void add(Measurement measurement) {
    append(
        measurement.time(),
        Double.doubleToRawLongBits(measurement.value()),
        templateOf(measurement));
  }

  private void append(long time, long value, int template) {
    if (FIELDS * size == fields.length) {
      fields = Arrays.copyOf(fields, 2 * fields.length);
    }
    fields[FIELDS * size + TIME] = time;
    fields[FIELDS * size + VALUE] = value;
    fields[FIELDS * size++ + TEMPLATE] = template;
  }

  private int templateOf(Measurement measurement) {
    for (int tried = 0; tried < Math.min(MOST_TRIED, templates.size()); tried++) {
      int index = (lastMatch + tried) % templates.size();
      if (isAlike(templates.get(index), measurement)) {
        lastMatch = index;
        return index;
      }
    }
    lastMatch = templates.size();
    templates.add(measurement);
    return lastMatch;
  }

  private static boolean isAlike(Measurement first, Measurement second) {
    return first.part().equals(second.part())
        && first.aggregation().equals(second.aggregation())
        && first.metadata().equals(second.metadata())
        && first.container().equals(second.container())
        && Objects.equals(first.summary(), second.summary());
  }

  /** Gives each sample as it was added. */
  public void forEach(Consumer<Sample> out) {
    for (int at = 0; at < FIELDS * size; at += FIELDS) {
      Measurement like = templates.get((int) fields[at + TEMPLATE]);
      out.accept(
          new Sample(
              series, like.at(fields[at + TIME], Double.longBitsToDouble(fields[at + VALUE]))));
    }
  }

  public long heapBytes() {
    return FIXED_BYTES + (long) TEMPLATE_BYTES * templates.size() + (long) POINT_BYTES * size;
  }

  public void write(DataOutput out) throws IOException {
    series.write(out);
    Codecs.write(out, templates, Measurement::write);
    out.writeInt(size);
    for (int at = 0; at < FIELDS * size; at += FIELDS) {
      out.writeLong(fields[at + TIME]);
      out.writeLong(fields[at + VALUE]);
      out.writeInt((int) fields[at + TEMPLATE]);
    }
  }

  public static StepMeasurements read(DataInput in) throws IOException {
    StepMeasurements measurements =
        new StepMeasurements(SeriesKey.read(in), Codecs.read(in, Measurement::read));
    for (int left = in.readInt(); left > 0; left--) {
      measurements.append(in.readLong(), in.readLong(), in.readInt());
    }
    return measurements;
  }
}
