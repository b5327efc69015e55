package dev.tidemark.cli.records;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record AnomalyRecord(
    @JsonProperty(required = true) String id,
    String incident,
    String entity,
    String pool,
    String arrivals,
    String resource,
    String memberOf,
    Instant time,
    String state,
    String kind,
    double score,
    String reason,
    @Nullable Map<String, String> labels)
    implements SeriesRecord {
  public boolean isOpen() {
    return state.equals("open");
  }

  /** A record from before there were incidents is one of its own. */
  @Override
  public String incident() {
    return incident.isEmpty() ? id : incident;
  }

  /** Its pool or, without one, its own entity or class of arrivals. */
  public String service() {
    return !memberOf.isEmpty() ? memberOf : pool + entity + arrivals;
  }
}
