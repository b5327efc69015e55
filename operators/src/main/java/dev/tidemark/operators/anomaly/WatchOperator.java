package dev.tidemark.operators.anomaly;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.PastExtremes;
import dev.tidemark.models.anomaly.Watch;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.pipeline.MonitorFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.metrics.Tally;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.RememberingOperator;
import dev.tidemark.operators.state.SlowPartState;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * The anomaly operator, keyed by series. It opens and closes episodes, with a timer for missing
 * data.
 */
public final class WatchOperator
    extends RememberingOperator<Forecast, Anomaly, WatchOperator.Armed> {
  private static final long serialVersionUID = 1;

  private final MonitorFunction function;
  private final boolean history;
  private transient Tally opened;
  private transient SlowPartState<PastExtremes> past;

  /**
   * The monitor state of a series: its monitor and its one timer. The timer is moved when it is
   * due, and not at each step.
   */
  public static final class Armed {
    private final Watch watch;
    private long timer = Watch.NEVER;
    private long expiry;

    /** Whether a backtest was the last to see it. */
    private boolean history;

    public Armed(Watch watch) {
      this.watch = watch;
    }

    public void write(DataOutput out) throws IOException {
      watch.write(out);
      out.writeLong(timer);
      out.writeLong(expiry);
      out.writeBoolean(history);
    }

    public static Armed read(DataInput in) throws IOException {
      Armed armed = new Armed(Watch.read(in));
      armed.timer = in.readLong();
      armed.expiry = in.readLong();
      armed.history = in.readBoolean();
      return armed;
    }
  }

  public WatchOperator(PipelineConfig config, boolean history, HeapBudget budget) {
    super(Formats.WATCH, () -> new Armed(new Watch()), budget);
    this.history = history;
    function = new MonitorFunction(config);
  }

  @Override
  public void open() throws Exception {
    super.open();
    opened = new Tally(getRuntimeContext(), "episodes");
    past = slowPartState(Formats.PAST_EXTREMES);
  }

  @Override
  protected void loadParts(Armed armed) throws Exception {
    past.load(armed.watch);
  }

  @Override
  protected void saveParts(Armed armed) throws Exception {
    past.save(armed.watch);
  }

  @Override
  protected void clearParts() throws Exception {
    past.clear();
  }

  @Override
  public void processElement(StreamRecord<Forecast> record) throws Exception {
    Reading reading = record.getValue().reading();
    sizeBesideHistories(reading.end());
    // The watch itself starts afresh with its series, once it has reported the silence before.
    update(
        Long.MIN_VALUE,
        armed -> {
          function.apply(
              watchOf(armed), key(), reading.end(), List.of(record.getValue()), this::emit);
          armed.expiry = reading.expiry();
          if (armed.timer <= reading.end()) {
            // It would find nothing due, and cost a second write of the watch.
            cancelCloseAt(armed.timer);
            armed.timer = Watch.NEVER;
          }
          return arm(armed);
        });
  }

  @Override
  protected void closeStep(long end) throws Exception {
    if (isWithinInput(end)) {
      update(
          Long.MIN_VALUE,
          armed -> {
            function.apply(watchOf(armed), key(), end, List.of(), this::emit);
            armed.timer = armed.timer <= end ? Watch.NEVER : armed.timer;
            return arm(armed);
          });
    }
  }

  private Watch watchOf(Armed armed) {
    if (armed.history && !history) {
      armed.watch.expectNothing();
    }
    armed.history = history;
    return armed.watch;
  }

  private long arm(Armed armed) {
    if (armed.watch.alarm() < armed.timer) {
      armed.timer = armed.watch.alarm();
      closeAt(armed.timer);
    }
    return armed.timer == Watch.NEVER ? armed.expiry : Math.max(armed.expiry, armed.timer);
  }

  private void emit(Anomaly anomaly) {
    if (anomaly.open()) {
      opened.increment();
    }
    output.collect(
        new StreamRecord<>(
            anomaly, anomaly.time() + function.config().stepLengthOf(anomaly.series()) - 1));
  }
}
