package dev.tidemark.models.spot.batch;

import dev.tidemark.models.series.Steps;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;

/**
 * A batch job: identical tasks that were submitted together.
 *
 * @param cpu cores for each task
 * @param memory GiB for each task
 * @param duration seconds; NaN when unknown
 */
public record BatchJob(long time, double cpu, double memory, double duration, int count) {
  /** Arrivals are counted, and instances chosen, for windows of this many milliseconds. */
  public static final long WINDOW = Duration.ofMinutes(15).toMillis();

  /** Total, so that nothing depends on the order of a file's rows. */
  public static final Comparator<BatchJob> ORDER =
      Comparator.comparingLong(BatchJob::time)
          .thenComparingDouble(BatchJob::cpu)
          .thenComparingDouble(BatchJob::memory)
          .thenComparingDouble(BatchJob::duration)
          .thenComparingInt(BatchJob::count);

  /** The last millisecond of the window that a time lies in. */
  public static long windowEnd(long time) {
    return Steps.endOf(time, WINDOW);
  }

  /** In milliseconds, and at least one. A job of unknown length is taken to fill a window. */
  public long length() {
    return Double.isNaN(duration) ? WINDOW : Math.max(1, Math.round(1000 * duration));
  }

  public void write(DataOutput out) throws IOException {
    out.writeLong(time);
    out.writeDouble(cpu);
    out.writeDouble(memory);
    out.writeDouble(duration);
    out.writeInt(count);
  }

  public static BatchJob read(DataInput in) throws IOException {
    return new BatchJob(
        in.readLong(), in.readDouble(), in.readDouble(), in.readDouble(), in.readInt());
  }
}
