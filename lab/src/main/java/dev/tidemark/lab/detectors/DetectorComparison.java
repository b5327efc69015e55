package dev.tidemark.lab.detectors;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.backtest.results.SummarySection;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.graph.InMemoryJob;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.SeriesMonitor;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Tidemark's detector and the baselines, on labelled anomalies. */
public final class DetectorComparison implements SummarySection {
  /** Each baseline gets, with hindsight, the best of these. */
  private static final double[] THRESHOLDS = {2, 2.5, 3, 3.5, 4, 5, 6, 8, 10, 14, 20};

  /** Flags that lie closer than this are one episode, as Tidemark's are. */
  private static final long CALM = Duration.ofHours(2).toMillis();

  private final LabelledWindows windows;
  private final Map<SeriesKey, List<Reading>> series = new TreeMap<>();
  private final Map<SeriesKey, List<Long>> alarms = new HashMap<>();
  private final Map<String, NabScorer> results = new LinkedHashMap<>();
  private final Settings settings;

  public DetectorComparison(LabelledWindows windows, Settings settings) {
    this.windows = windows;
    this.settings = settings;
  }

  /** Runs Tidemark over one resource's steps. */
  public void watch(List<List<Sample>> steps) {
    PipelineConfig config = settings.pipeline();
    InMemoryPipeline pipeline = InMemoryJob.of(settings);
    Map<SeriesKey, SeriesMonitor> monitors = new HashMap<>();
    steps.forEach(
        step ->
            pipeline
                .forecast(step)
                .forEach(
                    forecast -> {
                      Reading reading = forecast.reading();
                      series
                          .computeIfAbsent(reading.series(), unused -> new ArrayList<>())
                          .add(reading);
                      monitors
                          .computeIfAbsent(reading.series(), unused -> new SeriesMonitor())
                          .observe(
                              forecast,
                              config.anomalies(),
                              config.exclusions(),
                              config.zone(),
                              anomaly -> {
                                if (anomaly.open() && anomaly.type() != Anomaly.Type.SILENT) {
                                  alarms
                                      .computeIfAbsent(
                                          reading.series(), unused -> new ArrayList<>())
                                      .add(reading.step());
                                }
                              });
                    }));
  }

  /** Scores Tidemark, and then each baseline. */
  public DetectorComparison judge(Runnable onDetector) {
    windows.requireAnyOf(series.keySet());
    results.put("tidemark", benchmark(key -> alarms.getOrDefault(key, List.of())));
    for (BaselineDetector baseline : BaselineDetector.values()) {
      Map<SeriesKey, double[]> scores = new HashMap<>();
      series.forEach((key, readings) -> scores.put(key, baseline.scores(readings)));
      Arrays.stream(THRESHOLDS)
          .mapToObj(
              threshold ->
                  Map.entry(
                      baseline.label() + " over " + threshold,
                      benchmark(
                          key ->
                              episodes(
                                  requireNonNull(series.get(key)),
                                  requireNonNull(scores.get(key)),
                                  threshold))))
          .max(Comparator.comparingDouble(result -> result.getValue().score()))
          .ifPresent(best -> results.put(best.getKey(), best.getValue()));
      onDetector.run();
    }
    return this;
  }

  private NabScorer benchmark(Function<SeriesKey, List<Long>> opened) {
    NabScorer benchmark = new NabScorer();
    series.forEach((key, readings) -> benchmark.add(readings, windows.of(key), opened.apply(key)));
    return benchmark;
  }

  private static List<Long> episodes(List<Reading> readings, double[] scores, double threshold) {
    List<Long> opened = new ArrayList<>();
    long flagged = 0;
    for (int at = 0; at < scores.length; at++) {
      if (scores[at] > threshold) {
        if (readings.get(at).time() - flagged > CALM) {
          opened.add(readings.get(at).step());
        }
        flagged = readings.get(at).time();
      }
    }
    return opened;
  }

  @Override
  public void print(Console console) {
    console.result(
        "NAB's standard score. Each baseline has the threshold that suits these labels best.");
    Table table = new Table("detector", "score", "windows found", "false alarms");
    results.forEach(
        (name, result) ->
            table.add(
                name,
                DisplayFormat.number(result.score()),
                String.valueOf(result.found()),
                String.valueOf(result.falseAlarms())));
    table.print(console);
  }

  @Override
  public void addTo(ObjectNode summary) {
    ArrayNode list = summary.putArray("detectors");
    results.forEach(
        (name, result) ->
            list.addObject()
                .put("detector", name)
                .put("found", result.found())
                .put("falseAlarms", result.falseAlarms())
                .put("score", result.score()));
  }
}
