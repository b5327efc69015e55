package dev.tidemark.operators.intake;

import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.operators.records.InputRecord;
import java.math.BigInteger;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.clock.RelativeClock;
import org.jspecify.annotations.Nullable;

/**
 * The job's watermark strategy. Only samples, jobs and heartbeats move it, and only newer ones keep
 * a partition from going idle.
 *
 * @param idleness null for bounded input, where a quiet partition is only a slow one
 */
public record StepWatermarkStrategy(Duration step, Duration lateness, @Nullable Duration idleness)
    implements WatermarkStrategy<InputRecord> {
  /**
   * A partition that wakes holds time this long, so that those woken by the same replay can join
   * it.
   */
  private static final long WAKING_NANOS = Duration.ofSeconds(2).toNanos();

  /** A partition that has been quiet this long has been read to its end. */
  private static final Duration DRAINED = Duration.ofSeconds(1);

  @Override
  public TimestampAssigner<InputRecord> createTimestampAssigner(
      TimestampAssignerSupplier.Context context) {
    return (input, stamped) -> input.eventTime();
  }

  @Override
  public WatermarkGenerator<InputRecord> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    return generator(
        context.getInputActivityClock(), System::currentTimeMillis, context.getMetricGroup());
  }

  WatermarkGenerator<InputRecord> generator(
      RelativeClock activity, LongSupplier wallClock, MetricGroup metrics) {
    return new Generator(activity, wallClock, metrics);
  }

  private final class Generator implements WatermarkGenerator<InputRecord> {

    /** Steps and the windows of batch jobs both end on multiples of this. */
    private final long grain =
        BigInteger.valueOf(step.toMillis()).gcd(BigInteger.valueOf(BatchJob.WINDOW)).longValue();

    private final PartitionClock time =
        new PartitionClock(step.toMillis(), lateness.toMillis(), grain);
    private final PartitionLag lag;
    private final WatermarksWithIdleness.IdlenessTimer drained;
    private final RelativeClock activity;
    private final LongSupplier wallClock;
    private final WatermarksWithIdleness.@Nullable IdlenessTimer quiet;
    private long emitted = Long.MIN_VALUE;
    private long heartbeat = PartitionClock.UNKNOWN;
    private boolean idle;
    private boolean waking;
    private long wokeAt;

    Generator(RelativeClock activity, LongSupplier wallClock, MetricGroup metrics) {
      lag = new PartitionLag(metrics, time.tolerance());
      drained = new WatermarksWithIdleness.IdlenessTimer(activity, DRAINED);
      this.activity = activity;
      this.wallClock = wallClock;
      quiet =
          idleness == null ? null : new WatermarksWithIdleness.IdlenessTimer(activity, idleness);
    }

    @Override
    public void onEvent(InputRecord input, long timestamp, WatermarkOutput output) {
      drained.activity();
      if (isProgress(input)) {
        markActive(output);
      }
      // On the event and not only on the timer, or a catch-up would hold thousands of steps open.
      advance(output);
    }

    private boolean isProgress(InputRecord input) {
      if (input instanceof InputRecord.Heartbeat beat && beat.time() > heartbeat) {
        heartbeat = beat.time();
        return true;
      }
      if (input.eventTime() == Long.MIN_VALUE) {
        return false;
      }
      String source =
          input instanceof InputRecord.Accepted accepted
              ? accepted.sample().series().name()
              : "the batch jobs";
      boolean progress = time.observe(source, input.eventTime());
      lag.saw(input.origin(), source, input.eventTime(), progress);
      return progress;
    }

    private void markActive(WatermarkOutput output) {
      if (quiet != null) {
        quiet.activity();
      }
      if (idle) {
        idle = false;
        waking = true;
        wokeAt = activity.relativeTimeNanos();
        output.markActive();
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      time.trustIfPresent(wallClock.getAsLong());
      if (quiet != null && drained.checkIfIdle()) {
        time.catchUp();
      }
      waking = waking && activity.relativeTimeNanos() - wokeAt < WAKING_NANOS;
      if (!idle) {
        advance(output);
        if (!waking && quiet != null && quiet.checkIfIdle()) {
          idle = true;
          output.markIdle();
        }
      }
      lag.update(Math.max(heartbeat, time.get()), idle, wallClock.getAsLong());
    }

    /**
     * Moves to the end of the last complete step or window. A clock that runs fast closes no step
     * early.
     */
    private void advance(WatermarkOutput output) {
      if (idle || waking || Math.max(time.get(), heartbeat) == PartitionClock.UNKNOWN) {
        return;
      }
      long complete =
          Math.min(Math.max(time.get(), heartbeat + lateness.toMillis()), wallClock.getAsLong())
              - lateness.toMillis();
      long watermark = complete - Math.floorMod(complete, grain) - 1;
      if (watermark > emitted) {
        emitted = watermark;
        output.emitWatermark(new Watermark(watermark));
      }
    }
  }
}
