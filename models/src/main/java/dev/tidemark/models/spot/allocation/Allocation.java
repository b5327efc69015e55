package dev.tidemark.models.spot.allocation;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The instances for the window after one that has closed.
 *
 * @param time the start of the window that has closed
 * @param oversize its tasks that fit no type, and that the plan therefore leaves out
 */
public record Allocation(long time, InstancePlan plan, long oversize, boolean warmingUp) {
  public void write(DataOutput out) throws IOException {
    out.writeLong(time);
    plan.write(out);
    out.writeLong(oversize);
    out.writeBoolean(warmingUp);
  }

  public static Allocation read(DataInput in) throws IOException {
    return new Allocation(in.readLong(), InstancePlan.read(in), in.readLong(), in.readBoolean());
  }
}
