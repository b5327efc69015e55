package dev.tidemark.lab.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.runtime.checkpoint.AbstractCheckpointStats;

/**
 * One job's run.
 *
 * @param recordBytes the mean size of an output record
 * @param checkpointBytes the full size of its last checkpoint
 * @param checkpointSyncMillis the longest that this held a task's thread
 */
public record RunFigures(
    double samplesPerSecond,
    double secondsPerStep,
    int recordBytes,
    long checkpointBytes,
    long checkpointMillis,
    long checkpointSyncMillis) {
  static RunFigures of(
      long samplesPerStep,
      double secondsPerStep,
      CountedJob job,
      AbstractCheckpointStats checkpoint) {
    return new RunFigures(
        samplesPerStep / secondsPerStep,
        secondsPerStep,
        job.meanRecordBytes(),
        checkpoint.getStateSize(),
        checkpoint.getEndToEndDuration(),
        checkpoint.getAllTaskStateStats().stream()
            .mapToLong(task -> task.getSummaryStats().getSyncCheckpointDurationStats().getMaximum())
            .max()
            .orElseThrow());
  }

  public void addTo(ObjectNode figures) {
    figures
        .put("samplesPerSecond", Math.round(samplesPerSecond))
        .put("checkpointBytes", checkpointBytes)
        .put("checkpointMillis", checkpointMillis)
        .put("checkpointSyncMillis", checkpointSyncMillis)
        .put("secondsPerStep", secondsPerStep);
  }
}
