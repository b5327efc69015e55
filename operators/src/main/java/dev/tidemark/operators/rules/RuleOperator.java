package dev.tidemark.operators.rules;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.rules.Archive;
import dev.tidemark.models.rules.Bank;
import dev.tidemark.models.rules.Thresholds;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.RememberingOperator;
import java.time.ZoneId;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Keyed by context. Gathers explained forecasts, and publishes the bank when a day ends. */
public final class RuleOperator extends RememberingOperator<Forecast, Bank, Archive> {
  private static final long serialVersionUID = 1;
  private static final int CONTEXTS_ON_HEAP = 1_000;

  private final Thresholds thresholds;
  private final ZoneId zone;

  public RuleOperator(Thresholds thresholds, ZoneId zone) {
    super(Formats.ARCHIVE, Archive::new, HeapBudget.forKeys(CONTEXTS_ON_HEAP));
    this.thresholds = thresholds;
    this.zone = zone;
  }

  @Override
  public void processElement(StreamRecord<Forecast> record) throws Exception {
    Forecast forecast = record.getValue();
    update(
        Long.MIN_VALUE,
        archive -> {
          closeAt(archive.add(forecast.reading(), forecast.explanation(), zone));
          return archive.expiry();
        });
  }

  @Override
  protected void closeStep(long end) throws Exception {
    update(
        Long.MIN_VALUE,
        archive -> {
          output.collect(new StreamRecord<>(archive.close(end, thresholds), end));
          return archive.expiry();
        });
  }
}
