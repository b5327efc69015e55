package dev.tidemark.models.series;

import dev.tidemark.models.storage.Lists;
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
public record Point(
    long time,
    String part,
    double value,
    Meter meter,
    Traits traits,
    String container,
    @Nullable StepSummary summary) {

  public void write(DataOutput out) throws IOException {
    out.writeLong(time);
    out.writeUTF(part);
    out.writeDouble(value);
    meter.write(out);
    traits.write(out);
    out.writeUTF(container);
    Lists.writeNullable(out, summary, StepSummary::write);
  }

  public static Point read(DataInput in) throws IOException {
    return new Point(
        in.readLong(),
        in.readUTF(),
        in.readDouble(),
        Meter.read(in),
        Traits.read(in),
        StateVersion.of(in) < 2 ? "" : in.readUTF(),
        StateVersion.of(in) < 2 ? null : Lists.readNullable(in, StepSummary::read));
  }

  /** The same part of its series, measured at another time. */
  public Point at(long otherTime, double otherValue) {
    return new Point(otherTime, part, otherValue, meter, traits, container, summary);
  }
}
