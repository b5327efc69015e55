package dev.tidemark.lab.compare;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.results.Section;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.models.rules.Bank;
import dev.tidemark.models.series.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The models' error metrics at one horizon, over every resource. */
public final class Comparison implements Section {
  private static final double LOWEST_SLA = 0.8;

  private final Duration horizon;
  private final List<Double> levels;
  private final boolean byContext;
  private final Map<String, Entry> models = new LinkedHashMap<>();

  private static final class Entry {
    final ErrorMetrics all;
    final Map<String, ErrorMetrics> contexts = new TreeMap<>();
    double seconds;

    Entry(ErrorMetrics all) {
      this.all = all;
    }
  }

  public Comparison(Duration horizon, List<Double> levels, boolean byContext) {
    this.horizon = horizon;
    this.levels = levels;
    this.byContext = byContext;
  }

  public void run(String name, BenchmarkModel model, Split split) throws Exception {
    Entry entry = models.computeIfAbsent(name, unused -> new Entry(new ErrorMetrics(levels)));
    long start = System.nanoTime();
    List<BenchmarkModel.QuantileForecast> guesses = model.run(split);
    entry.seconds += (System.nanoTime() - start) / 1e9;
    List<BenchmarkModel.QuantileForecast> naive = BuiltInModels.naive(split);
    for (int i = 0; i < guesses.size(); i++) {
      Target target = split.test().get(i);
      entry.all.add(target, guesses.get(i), naive.get(i));
      entry
          .contexts
          .computeIfAbsent(
              Bank.id(target.reading().series().resource(), target.context()),
              unused -> new ErrorMetrics(levels))
          .add(target, guesses.get(i), naive.get(i));
    }
  }

  private IntStream slas() {
    return IntStream.range(0, levels.size()).filter(level -> levels.get(level) >= LOWEST_SLA);
  }

  @Override
  public void print(Console console) {
    console.result(
        "%n%s ahead. Loss is pinball loss over naive's; MAE and RMSE are shares of capacity, or of the week's peak.",
        Table.duration(horizon));
    List<String> headings = new ArrayList<>(List.of("model", "loss", "MAE", "RMSE"));
    slas().forEach(level -> headings.add("SLA " + ForecastRecord.field(levels.get(level))));
    headings.add("seconds");
    Table table = new Table(headings);
    Table contexts = new Table(List.of("model and context", "loss", "MAE", "RMSE"));
    models.forEach(
        (name, entry) -> {
          List<String> cells = errors(name, entry.all);
          slas().forEach(level -> cells.add(Table.percent(entry.all.compliance(level))));
          cells.add(Table.whole(entry.seconds));
          table.add(cells);
          entry.contexts.forEach(
              (context, marks) -> contexts.add(errors(name + " " + context, marks)));
        });
    table.print(console);
    if (byContext) {
      console.result("%s", "");
      contexts.print(console);
    }
  }

  private static List<String> errors(String name, ErrorMetrics marks) {
    return new ArrayList<>(
        List.of(
            name,
            Words.number(marks.loss()),
            Words.number(marks.mae()),
            Words.number(marks.rmse())));
  }

  @Override
  public void addTo(ObjectNode summary) {
    ArrayNode list =
        summary
            .withArrayProperty("comparisons")
            .addObject()
            .put("window", horizon.toString())
            .putArray("models");
    models.forEach(
        (name, entry) -> {
          ObjectNode json = list.addObject().put("model", name);
          Section.put(json, "loss", entry.all.loss());
          Section.put(json, "mae", entry.all.mae());
          Section.put(json, "rmse", entry.all.rmse());
          Section.put(json, "seconds", entry.seconds);
          ObjectNode compliance = json.putObject("compliance");
          slas()
              .forEach(
                  level ->
                      Section.put(
                          compliance, levels.get(level).toString(), entry.all.compliance(level)));
        });
  }
}
