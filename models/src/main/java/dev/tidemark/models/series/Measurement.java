package dev.tidemark.models.series;

import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One raw measurement.
 *
 * @param time milliseconds since the epoch
 * @param part the share of the series that was measured, such as a core; empty for the whole
 * @param container the one that was measured; empty if none
 * @param summary null unless it stands for a whole step
 */
public record Measurement(
    long time,
    String part,
    double value,
    AggregationRule aggregation,
    SeriesMetadata metadata,
    String container,
    @Nullable StepSummary summary) {

  public void write(DataOutput out) throws IOException {
    out.writeLong(time);
    out.writeUTF(part);
    out.writeDouble(value);
    aggregation.write(out);
    metadata.write(out);
    out.writeUTF(container);
    Codecs.writeNullable(out, summary, StepSummary::write);
  }

  public static Measurement read(DataInput in) throws IOException {
    return new Measurement(
        in.readLong(),
        in.readUTF(),
        in.readDouble(),
        AggregationRule.read(in),
        SeriesMetadata.read(in),
        StateVersion.of(in) < 2 ? "" : in.readUTF(),
        StateVersion.of(in) < 2 ? null : Codecs.readNullable(in, StepSummary::read));
  }

  /** The same part of its series, measured at another time. */
  public Measurement at(long otherTime, double otherValue) {
    return new Measurement(otherTime, part, otherValue, aggregation, metadata, container, summary);
  }

  public Measurement with(SeriesMetadata other) {
    return new Measurement(time, part, value, aggregation, other, container, summary);
  }
}
