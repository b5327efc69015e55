package dev.tidemark.models.spot.batch;

import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The arrival counter: it sorts jobs into classes, and makes a series of each class's arrivals. */
public final class ArrivalCounter {
  /** Windows without a job count as zero for this long. After that the queue is taken as shut. */
  private static final long PATIENCE = Duration.ofDays(7).toMillis();

  private final Map<String, JobClassTracker> trackers = new TreeMap<>();
  private long lastJob;

  /**
   * The latest closed window with a job. Whether later jobs have been seen depends on the order of
   * arrival.
   */
  private long lastBusy;

  /**
   * Closes a window.
   *
   * @param jobs those that arrived in it and fit a type, in any order
   * @param out gets each class's reading
   */
  public List<ClassWindowStats> close(
      long end,
      List<BatchJob> jobs,
      boolean allFit,
      List<JobClass> classes,
      Consumer<Reading> out) {
    lastBusy = jobs.isEmpty() && allFit ? lastBusy : end;
    Map<JobClass, List<BatchJob>> sorted =
        jobs.stream()
            .collect(
                Collectors.groupingBy(job -> JobClass.nearest(classes, job.cpu(), job.memory())));
    trackers.keySet().retainAll(classes.stream().map(JobClass::name).toList());
    List<ClassWindowStats> classStats = new ArrayList<>();
    for (JobClass jobClass : classes) {
      JobClassTracker tracker =
          trackers.computeIfAbsent(jobClass.name(), unused -> new JobClassTracker());
      ClassWindowStats stats =
          tracker.close(jobClass, end, sorted.getOrDefault(jobClass, List.of()));
      classStats.add(stats);
      long start = end + 1 - BatchJob.WINDOW;
      out.accept(
          new Reading(
              jobClass.series(),
              start,
              BatchJob.WINDOW,
              tracker.windows(),
              (double) stats.arrived(),
              SeriesMetadata.NONE,
              new StepProvenance(start, end, 1, 0, false),
              Utilization.UNKNOWN,
              List.of()));
    }
    return classStats;
  }

  /** Notes that a job came, of whatever size, in the window that ends at this time. */
  public void sawJob(long end) {
    lastJob = Math.max(lastJob, end);
  }

  /** The end of the latest window with a job. */
  public long lastJob() {
    return lastJob;
  }

  /** Whether the window after this one is to be closed even if it is empty. */
  public boolean continuesAfter(long end) {
    return end - lastBusy < PATIENCE;
  }

  public void write(DataOutput out) throws IOException {
    Codecs.writeMap(out, trackers, JobClassTracker::write);
    out.writeLong(lastJob);
    out.writeLong(lastBusy);
  }

  public static ArrivalCounter read(DataInput in) throws IOException {
    ArrivalCounter arrivals = new ArrivalCounter();
    arrivals.trackers.putAll(Codecs.readMap(in, JobClassTracker::read));
    arrivals.lastJob = in.readLong();
    arrivals.lastBusy = in.readLong();
    return arrivals;
  }
}
