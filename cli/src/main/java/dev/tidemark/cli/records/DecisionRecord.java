package dev.tidemark.cli.records;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A decision, whose running units, load and compliance are NaN where the record has none. */
public record DecisionRecord(
    @JsonProperty(required = true) String pool,
    Instant time,
    Instant validUntil,
    @JsonProperty(required = true) int units,
    int neededUnits,
    int freeUnits,
    Double running,
    String limitedBy,
    String status,
    String reason,
    Double load,
    Double compliance,
    boolean saturated,
    @Nullable WorkloadRecord workload) {
  public record WorkloadRecord(String kind, String namespace, String name, String cluster) {}

  public DecisionRecord {
    running = requireNonNullElse(running, Double.NaN);
    load = requireNonNullElse(load, Double.NaN);
    compliance = requireNonNullElse(compliance, Double.NaN);
  }
}
