package dev.tidemark.cli.records;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

public record ForecastRecord(
    String entity,
    String pool,
    String arrivals,
    String resource,
    Instant time,
    double actual,
    boolean warmingUp,
    String noDecision,
    List<Window> calendar,
    @JsonProperty("forecast") List<Horizon> horizons)
    implements SeriesRecord {
  /** A window of the calendar that is open, or opens within the horizons. */
  public record Window(String title, Instant from, Instant to, String effect) {}

  /** The quantiles of one horizon, by field name. */
  @JsonDeserialize(using = HorizonReader.class)
  public record Horizon(Duration horizon, Map<String, Double> quantiles) {
    /** NaN if the level isn't there. */
    public double quantile(String field) {
      return requireNonNullElse(quantiles.get(field), Double.NaN);
    }
  }
}
