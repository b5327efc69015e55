package dev.tidemark.cli.backtest;

import dev.tidemark.cli.files.SampleSequence;
import dev.tidemark.job.kafka.KafkaInputs;
import dev.tidemark.models.series.Steps;
import dev.tidemark.operators.intake.EventTime;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Origin;
import dev.tidemark.operators.state.Formats;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A sample sequence as a Flink source. Held open, it closes its last step and then waits, so that
 * the job's state can be saved.
 */
final class SampleSource {
  private static final Intake IDLE = new Intake.Ignored(0, List.of(), Origin.line("", 0));

  private final SampleSequence input;
  private final Iterator<Intake> records;
  private final CountDownLatch played = new CountDownLatch(1);

  SampleSource(SampleSequence input) {
    this.input = input;
    records = input.records();
  }

  DataStream<Intake> source(
      StreamExecutionEnvironment env,
      StreamCollectors collectors,
      Duration step,
      boolean heldOpen) {
    InProcessRef<SampleSource> handle = collectors.share(this);
    long end = Steps.endOf(input.lastTime(), step.toMillis());
    return env.fromSource(
            new DataGeneratorSource<>(
                index -> handle.get().at(index),
                heldOpen ? Long.MAX_VALUE : input.size(),
                Formats.INTAKE.type(Intake.class)),
            new Closing(new EventTime(step, Duration.ZERO, null), end),
            "Files")
        .uid(KafkaInputs.UID + "files")
        .setParallelism(1);
  }

  private Intake at(long index) throws InterruptedException {
    if (index < input.size()) {
      return records.next();
    }
    if (index > input.size()) {
      played.countDown();
      Thread.sleep(1);
    }
    return IDLE;
  }

  /** Waits a moment, and returns whether every record and the last watermark have been sent. */
  boolean awaitEnd() throws InterruptedException {
    return played.await(200, TimeUnit.MILLISECONDS);
  }

  private record Closing(EventTime time, long end) implements WatermarkStrategy<Intake> {
    @Override
    public TimestampAssigner<Intake> createTimestampAssigner(
        TimestampAssignerSupplier.Context context) {
      return time.createTimestampAssigner(context);
    }

    @Override
    public WatermarkGenerator<Intake> createWatermarkGenerator(
        WatermarkGeneratorSupplier.Context context) {
      WatermarkGenerator<Intake> usual = time.createWatermarkGenerator(context);
      return new WatermarkGenerator<>() {
        @Override
        public void onEvent(Intake intake, long timestamp, WatermarkOutput output) {
          if (intake instanceof Intake.Ignored) {
            output.emitWatermark(new Watermark(end));
          } else {
            usual.onEvent(intake, timestamp, output);
          }
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {
          usual.onPeriodicEmit(output);
        }
      };
    }
  }
}
