package dev.tidemark.lab.score;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.Json;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.forecast.scoring.AccuracyMetrics;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.DisplayFormat;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pinball loss over the naive forecast's, which is the last value plus the quantiles of the past
 * week's changes, taken every six hours.
 */
final class ForecastScore {
  private final List<Double> levels;
  private final double[] probits;
  private final int day;
  private final AccuracyMetrics overall;
  private final Map<Duration, AccuracyMetrics> byHorizon = new TreeMap<>();
  private final Map<AccuracyMetrics.Track, Changes> changes = new HashMap<>();

  private record Changes(int takenAt, double[] sorted) {}

  ForecastScore(Settings settings) {
    levels = settings.get(Options.QUANTILES);
    probits = levels.stream().mapToDouble(QuantileGrid::probit).toArray();
    day = (int) Duration.ofDays(1).dividedBy(settings.get(Options.STEP));
    overall = new AccuracyMetrics(levels);
    settings.horizons().forEach(horizon -> byHorizon.put(horizon, new AccuracyMetrics(levels)));
  }

  /** Values count with the six digits that records have. */
  void add(Forecast forecast, StepSeries series, int row) {
    for (HorizonForecast prediction : forecast.horizons()) {
      AccuracyMetrics ofHorizon =
          byHorizon.get(Duration.ofMillis(prediction.horizon() * forecast.reading().length()));
      double actual = series.at(row + prediction.horizon());
      if (ofHorizon == null || Double.isNaN(actual)) {
        continue;
      }
      AccuracyMetrics.Track track =
          new AccuracyMetrics.Track(forecast.reading().series(), prediction.horizon());
      double[] past = changesOf(track, series, row - row % Math.max(1, day / 4));
      for (AccuracyMetrics metrics :
          past.length == 0 ? List.<AccuracyMetrics>of() : List.of(overall, ofHorizon)) {
        metrics.add(
            track,
            Json.round(actual),
            level -> Json.round(forecast.quantile(prediction, probits[level])),
            level -> Math.max(0, series.at(row) + past[(int) (levels.get(level) * past.length)]),
            actual - forecast.quantile(prediction, 0));
      }
    }
  }

  private double[] changesOf(AccuracyMetrics.Track track, StepSeries series, int row) {
    Changes known = changes.get(track);
    if (known == null || known.takenAt != row) {
      StepSeries filled = series.filled();
      known =
          new Changes(
              row,
              series
                  .map(at -> series.at(at) - filled.at(at - track.horizon()))
                  .between(row - 7 * day, row)
                  .sorted()
                  .toArray());
      changes.put(track, known);
    }
    return known.sorted;
  }

  void print(Console console) {
    if (overall.count() == 0) {
      throw new UserError("No forecast could be scored: the trace needs more than three days.");
    }
    new Table("forecasts", "all")
        .extend(byHorizon.keySet().stream().map(Table::duration))
        .add("loss over naive's")
        .extend(
            Stream.concat(Stream.of(overall), byHorizon.values().stream())
                .map(metrics -> DisplayFormat.number(metrics.loss())))
        .print(console);
    console.result("%s", "");
    new Table("quantile")
        .extend(levels.stream().map(ForecastRecord::field))
        .add("values under it")
        .extend(
            IntStream.range(0, levels.size())
                .mapToObj(level -> Table.percent(overall.coverage(level))))
        .print(console);
  }
}
