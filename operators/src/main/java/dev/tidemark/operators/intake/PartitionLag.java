package dev.tidemark.operators.intake;

import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names, in a metric and in the log, a partition whose time is behind. */
final class PartitionLag {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionLag.class);
  private static final long CHECK_INTERVAL = Duration.ofSeconds(30).toMillis();
  private static final long WARNING_INTERVAL = Duration.ofMinutes(10).toMillis();

  private final MetricGroup metrics;
  private final long tolerance;
  private @Nullable SourcePosition origin;
  private String source = "";
  private long sourceTime;
  private boolean repeating;
  private volatile long heldSeconds;
  private long checkedAt;
  private long lagThen;
  private long warnedAt;

  /** A lag within the tolerance is usual. */
  PartitionLag(MetricGroup metrics, long tolerance) {
    this.metrics = metrics;
    this.tolerance = tolerance;
  }

  void saw(SourcePosition from, String name, long time, boolean progress) {
    if (origin == null && !from.isFile()) {
      metrics
          .addGroup("topic", from.name())
          .addGroup("partition", String.valueOf(from.partition()))
          .gauge("holdsTimeBackSeconds", () -> heldSeconds);
    }
    origin = from;
    source = name;
    sourceTime = time;
    repeating = !progress;
  }

  void update(long time, boolean idle, long now) {
    if (origin == null || origin.isFile()) {
      return;
    }
    long lag = now - (time == PartitionClock.UNKNOWN ? sourceTime : time);
    heldSeconds = idle ? 0 : Math.max(0, lag / 1000);
    boolean check = now - checkedAt >= CHECK_INTERVAL;
    // A partition that is catching up loses hours of lag in that time.
    boolean holding = !idle && check && checkedAt > 0 && lag > lagThen - tolerance;
    if ((holding || (idle && repeating))
        && lag > 2 * tolerance
        && now - warnedAt >= WARNING_INTERVAL) {
      warnedAt = now;
      LOG.warn(
          "{}, partition {}, {}. Its latest sample is of {}, stamped {}.",
          origin.name(),
          origin.partition(),
          idle
              ? "has sent no newer timestamp, and now counts as idle"
              : "holds time back by " + heldSeconds + " s",
          DisplayFormat.printable(source),
          Instant.ofEpochMilli(sourceTime));
    }
    repeating &= !idle;
    if (check) {
      checkedAt = now;
      lagThen = lag;
    }
  }
}
