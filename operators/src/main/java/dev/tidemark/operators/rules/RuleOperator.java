package dev.tidemark.operators.rules;

import dev.tidemark.models.explain.RuleAccumulator;
import dev.tidemark.models.explain.RuleBank;
import dev.tidemark.models.explain.RuleFilter;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.operators.state.CachedStateOperator;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.time.ZoneId;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Keyed by context. Gathers explained forecasts, and publishes the bank when a day ends. */
public final class RuleOperator extends CachedStateOperator<Forecast, RuleBank, RuleAccumulator> {
  private static final int CONTEXTS_ON_HEAP = 1_000;

  private final RuleFilter ruleFilter;
  private final ZoneId zone;

  public RuleOperator(RuleFilter ruleFilter, ZoneId zone) {
    super(Formats.ARCHIVE, RuleAccumulator::new, HeapBudget.forKeys(CONTEXTS_ON_HEAP));
    this.ruleFilter = ruleFilter;
    this.zone = zone;
  }

  @Override
  public void processElement(StreamRecord<Forecast> record) throws Exception {
    Forecast forecast = record.getValue();
    update(
        Long.MIN_VALUE,
        accumulator -> {
          closeAt(accumulator.add(forecast.reading(), forecast.explanation(), zone));
          return accumulator.expiry();
        });
  }

  @Override
  protected void closeStep(long end) throws Exception {
    update(
        Long.MIN_VALUE,
        accumulator -> {
          output.collect(new StreamRecord<>(accumulator.close(end, ruleFilter), end));
          return accumulator.expiry();
        });
  }
}
