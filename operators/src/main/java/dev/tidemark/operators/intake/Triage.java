package dev.tidemark.operators.intake;

import dev.tidemark.operators.metrics.Tally;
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
public final class Triage extends ProcessFunction<Intake, Intake> {
  public static final OutputTag<Intake> REJECTED =
      new OutputTag<>("rejected", Formats.INTAKE.type(Intake.class));

  /** Jobs and market updates. */
  public static final OutputTag<Intake> BATCH =
      new OutputTag<>("batch", Formats.INTAKE.type(Intake.class));

  public static final OutputTag<Intake> CALENDAR =
      new OutputTag<>("calendar", Formats.INTAKE.type(Intake.class));

  private static final long serialVersionUID = 1;

  private static final long PATIENCE = Duration.ofSeconds(20).toMillis();

  private transient Tally samples;
  private transient Tally rejected;
  private transient Tally ignored;
  private transient Unselected unselected;

  /** When to say that nothing has been selected; never, once something has or it has been said. */
  private transient long warnAt;

  @Override
  public void open(OpenContext context) {
    samples = new Tally(getRuntimeContext(), "samples");
    rejected = new Tally(getRuntimeContext(), "rejected");
    ignored = new Tally(getRuntimeContext(), "ignored");
    unselected = new Unselected();
    warnAt = System.currentTimeMillis() + PATIENCE;
  }

  @Override
  public void processElement(
      Intake intake, ProcessFunction<Intake, Intake>.Context context, Collector<Intake> out) {
    if (intake instanceof Intake.Accepted) {
      samples.increment();
      warnAt = Long.MAX_VALUE;
      out.collect(intake);
    } else if (intake instanceof Intake.Rejected) {
      rejected.increment();
      context.output(REJECTED, intake);
    } else if (intake instanceof Intake.Ignored passed) {
      ignored.add(passed.count());
      unselected.add(passed);
      if (passed.count() > 0 && System.currentTimeMillis() > warnAt) {
        LoggerFactory.getLogger(Triage.class)
            .warn("{}: {}", passed.origin().name(), unselected.advice());
        warnAt = Long.MAX_VALUE;
      }
    } else if (intake instanceof Intake.CalendarChange) {
      context.output(CALENDAR, intake);
    } else if (!(intake instanceof Intake.Heartbeat)) {
      context.output(BATCH, intake);
    }
  }
}
