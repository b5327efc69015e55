package dev.tidemark.job.records;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Prediction;
import dev.tidemark.models.capacity.NoDecision;
import dev.tidemark.models.capacity.Policies;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes forecasts, at the levels and horizons that the user asked for. */
public record ForecastWriter(
    List<String> fields, double[] probits, List<Duration> horizons, Policies policies)
    implements Serializable {
  public static ForecastWriter of(List<Double> levels, List<Duration> horizons, Policies policies) {
    return new ForecastWriter(
        levels.stream().map(ForecastRecord::field).toList(),
        levels.stream().mapToDouble(Curves::probit).toArray(),
        horizons,
        policies);
  }

  public Outgoing write(Forecast forecast) {
    Reading reading = forecast.reading();
    SeriesKey series = reading.series();
    boolean isPool = series.kind() == Kind.POOL;
    return Records.write(
        Output.FORECASTS,
        series.id(),
        new ForecastRecord(
            SeriesRecord.nameIf(Kind.ENTITY, series),
            SeriesRecord.nameIf(Kind.POOL, series),
            SeriesRecord.nameIf(Kind.ARRIVALS, series),
            series.resource(),
            Instant.ofEpochMilli(reading.time()),
            reading.value(),
            forecast.standing().warmingUp(),
            isPool
                ? NoDecision.of(reading, policies.of(series.name()))
                    .map(NoDecision::reason)
                    .orElse("")
                : "",
            isPool
                ? reading.calendar().stream().map(ForecastRecord.Window::of).toList()
                : List.of(),
            ContextRecord.of(forecast.context()),
            horizonsOf(forecast)));
  }

  /** A series may have more horizons, for later stages alone. */
  private List<ForecastRecord.Horizon> horizonsOf(Forecast forecast) {
    List<ForecastRecord.Horizon> wanted = new ArrayList<>(horizons.size());
    for (Prediction prediction : forecast.horizons()) {
      Duration ahead = Duration.ofMillis(prediction.horizon() * forecast.reading().length());
      if (horizons.contains(ahead) || forecast.reading().series().kind() == Kind.ARRIVALS) {
        Map<String, Double> quantiles = new LinkedHashMap<>();
        for (int level = 0; level < probits.length; level++) {
          quantiles.put(fields.get(level), forecast.quantile(prediction, probits[level]));
        }
        wanted.add(new ForecastRecord.Horizon(ahead, quantiles));
      }
    }
    return wanted;
  }
}
