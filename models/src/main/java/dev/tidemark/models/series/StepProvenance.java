package dev.tidemark.models.series;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The provenance of a resampled value: when and how often it was measured.
 *
 * @param first the time of its first measurement
 * @param last the time of its last
 * @param count an entity's distinct times of measurement, or a pool's members that reported
 * @param missing a pool's members that have fallen silent and are waited for
 * @param excluded whether it lies in a window that is left out of learning and alarms
 */
public record StepProvenance(long first, long last, int count, int missing, boolean excluded) {
  void write(DataOutput out) throws IOException {
    out.writeLong(first);
    out.writeLong(last);
    out.writeInt(count);
    out.writeInt(missing);
    out.writeBoolean(excluded);
  }

  static StepProvenance read(DataInput in) throws IOException {
    return new StepProvenance(
        in.readLong(), in.readLong(), in.readInt(), in.readInt(), in.readBoolean());
  }
}
