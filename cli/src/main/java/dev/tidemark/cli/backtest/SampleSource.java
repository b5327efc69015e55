package dev.tidemark.cli.backtest;

import dev.tidemark.cli.inputs.files.SampleSequence;
import dev.tidemark.job.kafka.KafkaInputs;
import dev.tidemark.models.series.Steps;
import dev.tidemark.operators.intake.StepWatermarkStrategy;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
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
import org.apache.flink.util.function.SerializableSupplier;

/**
 * A sample sequence as a Flink source. Held open, it closes its last step and then waits, so that
 * the job's state can be saved.
 */
final class SampleSource {
  private static final InputRecord IDLE =
      new InputRecord.Ignored(0, List.of(), SourcePosition.line("", 0));

  private final SampleSequence input;
  private final Iterator<InputRecord> records;
  private final CountDownLatch played = new CountDownLatch(1);

  SampleSource(SampleSequence input) {
    this.input = input;
    records = input.records();
  }

  DataStream<InputRecord> source(
      StreamExecutionEnvironment env,
      StreamCollectors collectors,
      Duration step,
      boolean heldOpen) {
    SerializableSupplier<SampleSource> handle = collectors.share(this);
    long end = Steps.endOf(input.lastTime(), step.toMillis());
    return env.fromSource(
            new DataGeneratorSource<>(
                index -> handle.get().at(index),
                heldOpen ? Long.MAX_VALUE : input.size(),
                Formats.INTAKE.type(InputRecord.class)),
            new Closing(new StepWatermarkStrategy(step, Duration.ZERO, null), end),
            "Files")
        .uid(KafkaInputs.UID + "files")
        .setParallelism(1);
  }

  private InputRecord at(long index) throws InterruptedException {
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

  private record Closing(StepWatermarkStrategy time, long end)
      implements WatermarkStrategy<InputRecord> {
    @Override
    public TimestampAssigner<InputRecord> createTimestampAssigner(
        TimestampAssignerSupplier.Context context) {
      return time.createTimestampAssigner(context);
    }

    @Override
    public WatermarkGenerator<InputRecord> createWatermarkGenerator(
        WatermarkGeneratorSupplier.Context context) {
      WatermarkGenerator<InputRecord> usual = time.createWatermarkGenerator(context);
      return new WatermarkGenerator<>() {
        @Override
        public void onEvent(InputRecord inputRecord, long timestamp, WatermarkOutput output) {
          if (inputRecord instanceof InputRecord.Ignored) {
            output.emitWatermark(new Watermark(end));
          } else {
            usual.onEvent(inputRecord, timestamp, output);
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
