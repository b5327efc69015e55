package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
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

  public static OutputRecord write(Anomaly anomaly) {
    SeriesKey series = anomaly.series();
    return RecordCodec.write(
        OutputTopic.ANOMALIES,
        anomaly.id(),
        new AnomalyRecord(
            anomaly.id(),
            anomaly.incident(),
            SeriesRecord.nameIf(SeriesKind.ENTITY, series),
            SeriesRecord.nameIf(SeriesKind.POOL, series),
            SeriesRecord.nameIf(SeriesKind.ARRIVALS, series),
            series.resource(),
            Objects.toString(anomaly.metadata().pool(), ""),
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
            anomaly.metadata().labels()));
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
