package dev.tidemark.job.graph;

import dev.tidemark.job.records.RuleBankRecord;
import dev.tidemark.job.settings.AnomalyOptions;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.explain.RuleBank;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.operators.rules.RuleOperator;
import dev.tidemark.operators.state.Formats;
import org.apache.flink.streaming.api.datastream.DataStream;

/** From explained forecasts to rule banks. */
final class RuleStage {
  private RuleStage() {}

  static void rules(Settings settings, DataStream<Forecast> forecasts, OutputUnion outputs) {
    DataStream<RuleBank> banks =
        new OperatorSpec(
                "Rules", "rules", "Keeps a bank of rules for each resource, month and weekday")
            .keyed(
                OperatorSpec.only("explained forecasts", forecasts, Forecast::teachesRules),
                forecast -> RuleBank.id(forecast.reading().series().resource(), forecast.context()),
                Formats.BANK.type(RuleBank.class),
                new RuleOperator(AnomalyOptions.ruleFilter(settings), settings.get(Options.ZONE)));
    outputs.write("rules", banks, RuleBankRecord::write);
  }
}
