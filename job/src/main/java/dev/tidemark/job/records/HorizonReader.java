package dev.tidemark.job.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Horizons are most of what a report reads, and Jackson's own binding of their fields would cost
 * more than the parsing.
 */
final class HorizonReader extends JsonDeserializer<ForecastRecord.Horizon> {
  private static final int MOST_REMEMBERED = 100;

  private final Map<String, Duration> durations = new ConcurrentHashMap<>();

  @Override
  public ForecastRecord.Horizon deserialize(JsonParser json, DeserializationContext context)
      throws IOException {
    Duration horizon = null;
    Map<String, Double> quantiles = new HashMap<>();
    if (json.isExpectedStartObjectToken()) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        JsonToken value = json.nextToken();
        if (name.equals("horizon")) {
          horizon = value == JsonToken.VALUE_STRING ? duration(json, context) : null;
        } else if (value.isNumeric()) {
          quantiles.put(name, json.getDoubleValue());
        }
        json.skipChildren();
      }
    }
    return horizon == null
        ? context.reportInputMismatch(this, "A forecast has no horizon.")
        : new ForecastRecord.Horizon(horizon, quantiles);
  }

  private Duration duration(JsonParser json, DeserializationContext context) throws IOException {
    String text = json.getText();
    Duration duration = durations.get(text);
    if (duration == null) {
      duration = context.readValue(json, Duration.class);
      if (durations.size() < MOST_REMEMBERED) {
        durations.put(text, duration);
      }
    }
    return duration;
  }
}
