package dev.tidemark.models.spot.allocation;

import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.ClassWindowStats;
import dev.tidemark.models.spot.batch.JobClass;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.hipparchus.special.Gamma;

/**
 * The demand of one job class in the next window.
 *
 * @param arrivals the tasks to be ready for
 * @param likely the tasks that are expected
 * @param backlog the tasks that are queued already
 */
public record ClassDemand(ClassWindowStats stats, double arrivals, double likely, long backlog) {
  private static final int MOST_TASKS = 1_000_000_000;

  public JobClass jobClass() {
    return stats.jobClass();
  }

  /** The tasks that need room at once. */
  public int tasks() {
    return (int) Math.min(MOST_TASKS, Math.ceil(stats.tasks(arrivals) + backlog - 1e-9));
  }

  /** A new task's mean wait in seconds, by the M/M/c model with so many slots; at most a window. */
  double waitSeconds(long slots) {
    double window = BatchJob.WINDOW / 1000.0;
    double load = stats.tasks(likely) + backlog;
    if (likely == 0 || load == 0) {
      return 0;
    }
    if (slots <= load) {
      return window;
    }
    // Erlang B, as the ratio of Poisson's density to its distribution; then Erlang C.
    double density = Math.exp(slots * Math.log(load) - load - Gamma.logGamma(slots + 1.0));
    double blocked = density / Gamma.regularizedGammaQ(slots + 1.0, load);
    double delayed = slots * blocked / (slots - load * (1 - blocked));
    double service = load / likely * window;
    return Math.min(window, delayed * service / (slots - load));
  }

  void write(DataOutput out) throws IOException {
    stats.write(out);
    out.writeDouble(arrivals);
    out.writeDouble(likely);
    out.writeLong(backlog);
  }

  static ClassDemand read(DataInput in) throws IOException {
    return new ClassDemand(
        ClassWindowStats.read(in), in.readDouble(), in.readDouble(), in.readLong());
  }
}
