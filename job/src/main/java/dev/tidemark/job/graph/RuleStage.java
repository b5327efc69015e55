package dev.tidemark.job.graph;

import dev.tidemark.job.records.RuleBankRecord;
import dev.tidemark.job.settings.InsightKeys;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.rules.Bank;
import dev.tidemark.operators.rules.RuleOperator;
import dev.tidemark.operators.state.Formats;
import org.apache.flink.streaming.api.datastream.DataStream;

/** From explained forecasts to rule banks. */
final class RuleStage {
  private RuleStage() {}

  static void rules(Settings settings, DataStream<Forecast> forecasts, OutputUnion outputs) {
    DataStream<Bank> banks =
        new OperatorSpec(
                "Rules", "rules", "Keeps a bank of rules for each resource, month and weekday")
            .keyed(
                OperatorSpec.only("explained forecasts", forecasts, Forecast::teachesRules),
                forecast -> Bank.id(forecast.reading().series().resource(), forecast.context()),
                Formats.BANK.type(Bank.class),
                new RuleOperator(InsightKeys.thresholds(settings), settings.get(Keys.ZONE)));
    outputs.write("rules", banks, RuleBankRecord::write);
  }
}
