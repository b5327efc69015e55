package dev.tidemark.job.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Prediction;
import dev.tidemark.models.capacity.NoDecision;
import dev.tidemark.models.capacity.Policies;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes forecasts, at the levels and horizons that the user asked for. */
public final class ForecastJson implements Serializable {
  private static final long serialVersionUID = 1;

  private final SerializedString[] fields;
  private final double[] probits;
  private final HashMap<Long, String> horizons = new HashMap<>();

  private final @Nullable Policies policies;

  public ForecastJson(List<Double> levels, List<Duration> horizons) {
    this(levels, horizons, null);
  }

  /** With policies, a pool's forecast says why its resource doesn't decide. */
  public ForecastJson(List<Double> levels, List<Duration> horizons, @Nullable Policies policies) {
    this.policies = policies;
    fields =
        levels.stream()
            .map(ForecastJson::field)
            .map(SerializedString::new)
            .toArray(SerializedString[]::new);
    probits = levels.stream().mapToDouble(Curves::probit).toArray();
    horizons.forEach(horizon -> this.horizons.put(horizon.toMillis(), horizon.toString()));
  }

  /** The field of a level: its decimals, at least two, after a p. */
  public static String field(double level) {
    String decimals = BigDecimal.valueOf(level).stripTrailingZeros().toPlainString().substring(2);
    return "p" + decimals + (decimals.length() == 1 ? "0" : "");
  }

  public Outgoing write(Forecast forecast) {
    Reading reading = forecast.reading();
    return new Outgoing(
        Output.FORECASTS,
        reading.series().id(),
        Json.object(
            json -> {
              Json.series(json, reading.series());
              Json.time(json, "time", reading.time());
              Json.number(json, "actual", reading.value());
              json.writeBooleanField("warmingUp", forecast.standing().warmingUp());
              Optional<NoDecision> noDecision =
                  policies == null || reading.series().kind() != Kind.POOL
                      ? Optional.empty()
                      : NoDecision.of(reading, policies.of(reading.series().name()));
              if (noDecision.isPresent()) {
                json.writeStringField("noDecision", noDecision.get().reason());
              }
              if (reading.series().kind() == Kind.POOL) {
                calendar(json, reading.calendar());
              }
              Json.context(json, forecast.context());
              json.writeArrayFieldStart("forecast");
              for (Prediction prediction : forecast.horizons()) {
                // A series may have horizons of its own, for later stages alone.
                long ahead = prediction.horizon() * reading.length();
                String horizon =
                    reading.series().kind() == Kind.ARRIVALS
                        ? Duration.ofMillis(ahead).toString()
                        : horizons.get(ahead);
                if (horizon != null) {
                  json.writeStartObject();
                  json.writeStringField("horizon", horizon);
                  for (int level = 0; level < fields.length; level++) {
                    json.writeFieldName(fields[level]);
                    Json.number(json, forecast.quantile(prediction, probits[level]));
                  }
                  json.writeEndObject();
                }
              }
              json.writeEndArray();
            }));
  }

  private static void calendar(JsonGenerator json, List<CalendarEntry> entries) throws IOException {
    if (entries.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("calendar");
    for (CalendarEntry entry : entries) {
      json.writeStartObject();
      json.writeStringField("title", entry.title());
      Json.time(json, "from", entry.from());
      Json.time(json, "to", entry.to());
      json.writeStringField("effect", entry.effect());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
