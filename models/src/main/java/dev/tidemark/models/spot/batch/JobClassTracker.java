package dev.tidemark.models.spot.batch;

import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One class's tasks, from arrival to end. A task's duration is used only once it has ended. */
final class JobClassTracker {
  private static final int LEAVING = 0;
  private static final int ARRIVED = 1;
  private static final int TAKEN = 2;
  private static final float RATE = EwmaArray.rate(4);

  /** Tasks, by the end of the window that they end in. */
  private final NavigableMap<Long, Long> ending = new TreeMap<>();

  private EwmaArray means = new EwmaArray(3);
  private long windows;

  /** Closes the window that ends at this time. */
  ClassWindowStats close(JobClass jobClass, long end, List<BatchJob> jobs) {
    Map<Long, Long> ended = ending.headMap(end, true);
    long left = ended.values().stream().mapToLong(Long::longValue).sum();
    ended.clear();
    long arrived = 0;
    long stayed = 0;
    long busy = 0;
    for (BatchJob job : jobs) {
      arrived += job.count();
      busy += job.count() * Math.min(job.length(), end + 1 - job.time());
      if (job.time() + job.length() > end + 1) {
        stayed += job.count();
        ending.merge(
            BatchJob.windowEnd(job.time() + job.length() - 1), (long) job.count(), Long::sum);
      }
    }
    windows++;
    means.add(LEAVING, (float) left, RATE);
    means.add(ARRIVED, (float) arrived, RATE);
    // Long tasks pile up until the window's end; short ones take turns.
    means.add(TAKEN, Math.max((float) stayed, (float) busy / BatchJob.WINDOW), RATE);
    long running = ending.values().stream().mapToLong(Long::longValue).sum();
    return new ClassWindowStats(
        jobClass,
        arrived,
        running,
        Math.min((float) running, means.get(LEAVING)),
        means.get(ARRIVED) > 1e-9 ? Math.min(1, means.get(TAKEN) / means.get(ARRIVED)) : 1);
  }

  long windows() {
    return windows;
  }

  void write(DataOutput out) throws IOException {
    Codecs.write(
        out,
        ending.entrySet(),
        (entry, to) -> {
          to.writeLong(entry.getKey());
          to.writeLong(entry.getValue());
        });
    means.write(out);
    out.writeLong(windows);
  }

  static JobClassTracker read(DataInput in) throws IOException {
    JobClassTracker tracker = new JobClassTracker();
    for (int count = in.readInt(); count > 0; count--) {
      tracker.ending.put(in.readLong(), in.readLong());
    }
    tracker.means = EwmaArray.read(in);
    tracker.windows = in.readLong();
    return tracker;
  }
}
