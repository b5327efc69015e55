package dev.tidemark.cli.backtest.replay;

import dev.tidemark.models.spot.batch.BatchJob;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * A queue simulator: one class's real tasks on a changing number of slots, first come, first served
 * and without preemption.
 */
public final class QueueSimulator {
  private final List<BatchJob> jobs;
  private final PriorityQueue<Started> running =
      new PriorityQueue<>(Comparator.comparingLong(Started::end));
  private int next;
  private long startedOfNext;
  private long busy;

  private record Started(long end, long count) {}

  /**
   * The result of one window.
   *
   * @param waitSeconds summed over the tasks that started
   * @param peak the most tasks that ran at once
   */
  public record Shift(long started, double waitSeconds, long peak) {}

  /** For jobs in order of time. */
  public QueueSimulator(List<BatchJob> jobs) {
    this.jobs = jobs;
  }

  /** Runs from one time up to another. */
  public Shift run(long from, long to, long slots) {
    long started = 0;
    double waited = 0;
    long peak = 0;
    for (long now = from; now < to; ) {
      while (!running.isEmpty() && running.element().end <= now) {
        busy -= running.remove().count;
      }
      while (next < jobs.size() && jobs.get(next).time() <= now && busy < slots) {
        BatchJob job = jobs.get(next);
        long count = Math.min(job.count() - startedOfNext, slots - busy);
        running.add(new Started(now + job.length(), count));
        busy += count;
        started += count;
        waited += count * (now - job.time()) / 1000.0;
        startedOfNext += count;
        if (startedOfNext == job.count()) {
          next++;
          startedOfNext = 0;
        }
      }
      peak = Math.max(peak, busy);
      long arrival = next < jobs.size() && busy < slots ? jobs.get(next).time() : Long.MAX_VALUE;
      now = Math.min(arrival, running.isEmpty() ? Long.MAX_VALUE : running.element().end);
    }
    return new Shift(started, waited, peak);
  }

  /** The tasks that are still queued at a time, with what they have waited by then. */
  public Shift queuedAt(long time) {
    long tasks = 0;
    double waited = 0;
    for (int at = next; at < jobs.size() && jobs.get(at).time() < time; at++) {
      long count = jobs.get(at).count() - (at == next ? startedOfNext : 0);
      tasks += count;
      waited += count * (time - jobs.get(at).time()) / 1000.0;
    }
    return new Shift(tasks, waited, 0);
  }
}
