package dev.tidemark.operators.intake;

import dev.tidemark.operators.metrics.CounterMetric;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.state.Formats;
import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.slf4j.LoggerFactory;

/**
 * The record router: it passes samples on, sends rejected records to a side output, and counts
 * both.
 */
public final class RecordRouter extends ProcessFunction<InputRecord, InputRecord> {
  public static final OutputTag<InputRecord> REJECTED =
      new OutputTag<>("rejected", Formats.INTAKE.type(InputRecord.class));

  /** Jobs and market updates. */
  public static final OutputTag<InputRecord> BATCH =
      new OutputTag<>("batch", Formats.INTAKE.type(InputRecord.class));

  public static final OutputTag<InputRecord> CALENDAR =
      new OutputTag<>("calendar", Formats.INTAKE.type(InputRecord.class));

  private static final long PATIENCE = Duration.ofSeconds(20).toMillis();

  private transient CounterMetric samples;
  private transient CounterMetric rejected;
  private transient CounterMetric ignored;
  private transient UnmappedMetrics unmapped;

  /** When to say that nothing has been selected; never, once something has or it has been said. */
  private transient long warnAt;

  @Override
  public void open(OpenContext context) {
    samples = new CounterMetric(getRuntimeContext(), "samples");
    rejected = new CounterMetric(getRuntimeContext(), "rejected");
    ignored = new CounterMetric(getRuntimeContext(), "ignored");
    unmapped = new UnmappedMetrics();
    warnAt = System.currentTimeMillis() + PATIENCE;
  }

  @Override
  public void processElement(
      InputRecord input,
      ProcessFunction<InputRecord, InputRecord>.Context context,
      Collector<InputRecord> out) {
    if (input instanceof InputRecord.Accepted) {
      samples.increment();
      warnAt = Long.MAX_VALUE;
      out.collect(input);
    } else if (input instanceof InputRecord.Rejected) {
      rejected.increment();
      context.output(REJECTED, input);
    } else if (input instanceof InputRecord.Ignored passed) {
      ignored.add(passed.count());
      unmapped.add(passed);
      if (passed.count() > 0 && System.currentTimeMillis() > warnAt) {
        LoggerFactory.getLogger(RecordRouter.class)
            .warn("{}: {}", passed.origin().name(), unmapped.advice());
        warnAt = Long.MAX_VALUE;
      }
    } else if (input instanceof InputRecord.CalendarChange) {
      context.output(CALENDAR, input);
    } else if (!(input instanceof InputRecord.Heartbeat)) {
      context.output(BATCH, input);
    }
  }
}
