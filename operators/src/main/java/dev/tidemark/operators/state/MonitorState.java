package dev.tidemark.operators.state;

import dev.tidemark.models.anomaly.SeriesMonitor;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A series' monitor and its one timer. The timer is moved when it is due, and not at each step. */
public final class MonitorState {
  public final SeriesMonitor monitor;
  public long timer = SeriesMonitor.NEVER;
  public long expiry;
  private boolean lastSeenByBacktest;

  public MonitorState(SeriesMonitor monitor) {
    this.monitor = monitor;
  }

  /** The time between a backtest and a live job is no silence. */
  public SeriesMonitor monitorFor(boolean backtest) {
    if (lastSeenByBacktest && !backtest) {
      monitor.expectNothing();
    }
    lastSeenByBacktest = backtest;
    return monitor;
  }

  public void write(DataOutput out) throws IOException {
    monitor.write(out);
    out.writeLong(timer);
    out.writeLong(expiry);
    out.writeBoolean(lastSeenByBacktest);
  }

  public static MonitorState read(DataInput in) throws IOException {
    MonitorState state = new MonitorState(SeriesMonitor.read(in));
    state.timer = in.readLong();
    state.expiry = in.readLong();
    state.lastSeenByBacktest = in.readBoolean();
    return state;
  }
}
