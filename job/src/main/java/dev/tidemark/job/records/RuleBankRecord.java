package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.models.explain.Rule;
import dev.tidemark.models.explain.RuleBank;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

public record RuleBankRecord(
    String resource,
    @JsonProperty(required = true) ContextRecord context,
    Instant time,
    @JsonInclude(JsonInclude.Include.ALWAYS) List<Influence> influence,
    @JsonInclude(JsonInclude.Include.ALWAYS) List<RuleRecord> rules)
    implements JobRecord {
  public record Influence(String feature, double score) {}

  public record RuleRecord(
      String text, double truth, double coverage, double usefulness, double outlier, double lift) {
    static RuleRecord of(Rule rule) {
      return new RuleRecord(
          rule.text(),
          rule.truth(),
          rule.coverage(),
          rule.usefulness(),
          rule.outlier(),
          rule.lift());
    }
  }

  public static OutputRecord write(RuleBank bank) {
    List<Influence> influence =
        bank.influence().entrySet().stream()
            .map(input -> new Influence(input.getKey(), input.getValue()))
            .sorted(Comparator.comparingDouble(Influence::score).reversed())
            .toList();
    return RecordCodec.write(
        OutputTopic.RULES,
        RuleBank.id(bank.resource(), bank.context()),
        new RuleBankRecord(
            bank.resource(),
            ContextRecord.of(bank.context()),
            Instant.ofEpochMilli(bank.time()),
            influence,
            bank.rules().stream().map(RuleRecord::of).toList()));
  }
}
