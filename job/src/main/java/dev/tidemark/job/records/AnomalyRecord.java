package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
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
    Instant openedAt,
    @JsonSetter(nulls = Nulls.SET) @Nullable Instant fullAt,
    double actual,
    double expected,
    double score,
    String reason,
    Map<String, String> labels)
    implements SeriesRecord {
  /** An episode that isn't grouped is an incident of its own. */
  public AnomalyRecord {
    incident = incident.isEmpty() ? id : incident;
  }

  public static Outgoing write(Anomaly anomaly) {
    SeriesKey series = anomaly.series();
    return Records.write(
        Output.ANOMALIES,
        anomaly.id(),
        new AnomalyRecord(
            anomaly.id(),
            anomaly.incident(),
            SeriesRecord.nameIf(Kind.ENTITY, series),
            SeriesRecord.nameIf(Kind.POOL, series),
            SeriesRecord.nameIf(Kind.ARRIVALS, series),
            series.resource(),
            Objects.toString(anomaly.traits().pool(), ""),
            Instant.ofEpochMilli(anomaly.time()),
            anomaly.open() ? "open" : "closed",
            anomaly.type().label(),
            Instant.ofEpochMilli(anomaly.opened()),
            anomaly.fullAt() == 0
                ? null
                : Instant.ofEpochMilli(anomaly.fullAt()).truncatedTo(ChronoUnit.MINUTES),
            anomaly.actual(),
            anomaly.expected(),
            anomaly.score(),
            anomaly.reason(),
            anomaly.traits().labels()));
  }

  @JsonIgnore
  public boolean isOpen() {
    return state.equals("open");
  }

  /** Its pool or, without one, its own entity or class of arrivals. */
  public String service() {
    return !memberOf.isEmpty() ? memberOf : pool + entity + arrivals;
  }
}
