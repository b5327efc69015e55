package dev.tidemark.models.spot.batch;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The statistics of one job class at the end of a window. All of it is known by then.
 *
 * @param arrived in the window
 * @param leaving how many of the running tasks have lately ended within a window
 * @param staying how much of a slot a new task has lately taken in its first window
 */
public record ClassWindowStats(
    JobClass jobClass, long arrived, long running, double leaving, double staying) {
  /** The tasks to have room for in the next window, if so many arrive. */
  public double tasks(double arrivals) {
    return running + Math.max(0, arrivals * staying - leaving);
  }

  public void write(DataOutput out) throws IOException {
    jobClass.write(out);
    out.writeLong(arrived);
    out.writeLong(running);
    out.writeDouble(leaving);
    out.writeDouble(staying);
  }

  public static ClassWindowStats read(DataInput in) throws IOException {
    return new ClassWindowStats(
        JobClass.read(in), in.readLong(), in.readLong(), in.readDouble(), in.readDouble());
  }
}
