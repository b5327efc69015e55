package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.models.rules.Bank;
import dev.tidemark.models.rules.Rule;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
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

  public static Outgoing write(Bank bank) {
    List<Influence> influence =
        bank.influence().entrySet().stream()
            .map(input -> new Influence(input.getKey(), input.getValue()))
            .sorted(Comparator.comparingDouble(Influence::score).reversed())
            .toList();
    return Records.write(
        Output.RULES,
        Bank.id(bank.resource(), bank.context()),
        new RuleBankRecord(
            bank.resource(),
            ContextRecord.of(bank.context()),
            Instant.ofEpochMilli(bank.time()),
            influence,
            bank.rules().stream().map(RuleRecord::of).toList()));
  }
}
