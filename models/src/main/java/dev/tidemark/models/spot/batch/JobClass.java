package dev.tidemark.models.spot.batch;

import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Tasks of about one size: so many cores and GiB each. */
public record JobClass(String name, double cpu, double memory) implements Serializable {
  /** The three of Dezhabad 2022, table 4.3, for one task each. */
  public static final List<JobClass> DISSERTATION =
      List.of(
          new JobClass("low-demand", 0.6, 0.4),
          new JobClass("cpu-intensive", 3, 0.5),
          new JobClass("memory-intensive", 1, 1.6));

  /** The class nearest to a task, by ratios of size. */
  public static JobClass nearest(List<JobClass> classes, double cpu, double memory) {
    return Collections.min(
        classes,
        Comparator.comparingDouble(
            candidate ->
                Math.hypot(Math.log(candidate.cpu / cpu), Math.log(candidate.memory / memory))));
  }

  public SeriesKey series() {
    return new SeriesKey(SeriesKind.ARRIVALS, name, "tasks");
  }

  public void write(DataOutput out) throws IOException {
    out.writeUTF(name);
    out.writeDouble(cpu);
    out.writeDouble(memory);
  }

  public static JobClass read(DataInput in) throws IOException {
    return new JobClass(in.readUTF(), in.readDouble(), in.readDouble());
  }
}
