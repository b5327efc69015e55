package dev.tidemark.cli.backtest.results;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.server.page.EpisodeCounts;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.job.records.RecordCodec;
import dev.tidemark.job.records.RuleBankRecord;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.time.DayOfWeek;
import java.time.format.TextStyle;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The anomalies and the rules of a run, from their records. */
public final class AnomalyAndRuleSection implements SummarySection {

  private static final int PRINTED = 5;

  private final EpisodeCounts counts = new EpisodeCounts();
  private final NavigableSet<AnomalyRecord> strongest =
      new TreeSet<>(
          Comparator.comparingDouble(AnomalyRecord::score)
              .reversed()
              .thenComparing(AnomalyRecord::id));
  private final Map<String, RuleBankRecord> banks = new TreeMap<>();

  private record RuleInBank(RuleBankRecord bank, RuleBankRecord.RuleRecord rule) {}

  public void accept(OutputRecord record) {
    if (record.output() == OutputTopic.RULES) {
      banks.put(record.key(), RecordCodec.read(record, RuleBankRecord.class));
    } else if (record.output() == OutputTopic.ANOMALIES) {
      count(RecordCodec.read(record, AnomalyRecord.class));
    }
  }

  private void count(AnomalyRecord anomaly) {
    counts.accept(anomaly);
    if (anomaly.isOpen() && anomaly.incident().equals(anomaly.id())) {
      strongest.add(anomaly);
      if (strongest.size() > PRINTED) {
        strongest.pollLast();
      }
    }
  }

  @Override
  public void print(Console console) {
    printAnomalies(console);
    printRules(console);
  }

  private void printAnomalies(Console console) {
    Map<String, Long> episodes = counts.byKind();
    console.result(
        "%nAnomalies: %s.%s",
        episodes.isEmpty()
            ? "none"
            : episodes.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(Collectors.joining(", ")),
        episodes.isEmpty()
            ? ""
            : " They are "
                + counts.incidents()
                + (counts.incidents() == 1 ? " incident:" : " incidents. The strongest:"));
    strongest.forEach(
        anomaly ->
            console.result(
                "  %s  %s: %s", anomaly.time(), anomaly.printableName(), anomaly.reason()));
  }

  private void printRules(Console console) {
    // A rule that holds on several days is printed once.
    Map<String, Set<DayOfWeek>> days = new LinkedHashMap<>();
    banks.values().stream()
        .flatMap(bank -> bank.rules().stream().map(rule -> new RuleInBank(bank, rule)))
        .sorted(
            Comparator.comparing((RuleInBank found) -> !found.rule.text().startsWith("IF daytime"))
                .thenComparingDouble(found -> -found.rule.lift()))
        .forEach(
            found ->
                days.computeIfAbsent(
                        DisplayFormat.printable(found.bank.resource()) + ": " + found.rule.text(),
                        unused -> EnumSet.noneOf(DayOfWeek.class))
                    .add(found.bank.context().weekday()));
    console.result(
        "%nRules: %d in %d contexts.%s",
        days.size(), banks.size(), days.isEmpty() ? "" : " The most telling:");
    days.entrySet().stream()
        .limit(PRINTED)
        .forEach(
            rule ->
                console.result(
                    "  %s (%s)",
                    rule.getKey(),
                    rule.getValue().stream()
                        .map(day -> day.getDisplayName(TextStyle.SHORT, Locale.ENGLISH))
                        .collect(Collectors.joining(", "))));
  }

  @Override
  public void addTo(ObjectNode summary) {
    counts.byKind().forEach(summary.putObject("episodes")::put);
    summary.put("incidents", counts.incidents());
  }
}
