package dev.tidemark.lab.compare;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.backtest.results.SummarySection;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.models.explain.RuleBank;
import dev.tidemark.models.forecast.scoring.AccuracyMetrics;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.series.SeriesKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The models' error metrics at one horizon, over every resource. */
public final class Comparison implements SummarySection {
  private static final double LOWEST_SLA = 0.8;

  private final Duration horizon;
  private final List<Double> levels;
  private final boolean byContext;
  private final Map<String, Entry> models = new LinkedHashMap<>();

  private static final class Entry {
    final AccuracyMetrics all;
    final Map<String, AccuracyMetrics> contexts = new TreeMap<>();
    double seconds;

    Entry(AccuracyMetrics all) {
      this.all = all;
    }
  }

  public Comparison(Duration horizon, List<Double> levels, boolean byContext) {
    this.horizon = horizon;
    this.levels = levels;
    this.byContext = byContext;
  }

  public void run(String name, BenchmarkModel model, Split split) throws Exception {
    Entry entry = models.computeIfAbsent(name, unused -> new Entry(new AccuracyMetrics(levels)));
    long start = System.nanoTime();
    List<BenchmarkModel.QuantileForecast> guesses = model.run(split);
    entry.seconds += (System.nanoTime() - start) / 1e9;
    List<BenchmarkModel.QuantileForecast> naive = BuiltInModels.naive(split);
    for (int i = 0; i < guesses.size(); i++) {
      Target target = split.test().get(i);
      BenchmarkModel.QuantileForecast guess = guesses.get(i);
      double[] plain = naive.get(i).quantiles();
      double floor = target.features().flags().beenNegative() ? Double.NEGATIVE_INFINITY : 0;
      SeriesKey series = target.reading().series();
      for (AccuracyMetrics metrics :
          List.of(
              entry.all,
              entry.contexts.computeIfAbsent(
                  RuleBank.id(series.resource(), target.context()),
                  unused -> new AccuracyMetrics(levels)))) {
        // Some models reach a constant only to within rounding.
        metrics.add(
            new AccuracyMetrics.Track(series, target.horizon()),
            target.actual(),
            level -> Math.max(floor, guess.quantiles()[level]) * (1 + 1e-6),
            level -> Math.max(floor, plain[level]),
            (target.actual() - Math.max(floor, guess.middle())) / target.lookback().whole());
      }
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
    Table table = new Table().extend(headings.stream());
    Table contexts = new Table("model and context", "loss", "MAE", "RMSE");
    models.forEach(
        (name, entry) -> {
          List<String> cells = errors(name, entry.all);
          slas().forEach(level -> cells.add(Table.percent(entry.all.coverage(level))));
          cells.add(Table.whole(entry.seconds));
          table.add().extend(cells.stream());
          entry.contexts.forEach(
              (context, marks) ->
                  contexts.add().extend(errors(name + " " + context, marks).stream()));
        });
    table.print(console);
    if (byContext) {
      console.result("%s", "");
      contexts.print(console);
    }
  }

  private static List<String> errors(String name, AccuracyMetrics marks) {
    return new ArrayList<>(
        List.of(
            name,
            DisplayFormat.number(marks.loss()),
            DisplayFormat.number(marks.meanAbsoluteError()),
            DisplayFormat.number(marks.rootMeanSquaredError())));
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
          json.put("loss", entry.all.loss())
              .put("mae", entry.all.meanAbsoluteError())
              .put("rmse", entry.all.rootMeanSquaredError())
              .put("seconds", entry.seconds);
          ObjectNode compliance = json.putObject("compliance");
          slas()
              .forEach(
                  level -> compliance.put(levels.get(level).toString(), entry.all.coverage(level)));
        });
  }
}
