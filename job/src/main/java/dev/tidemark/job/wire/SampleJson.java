package dev.tidemark.job.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.models.series.AggregationRule;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.StepSummary;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tidemark's own input format: one JSON object for each sample. */
public final class SampleJson {
  private static final Set<String> SCALARS =
      Set.of(
          "timestamp",
          "entity",
          "resource",
          "value",
          "capacity",
          "pool",
          "poolOnly",
          "ready",
          "limit",
          "kubernetesOwner",
          "heartbeat");

  private SampleJson() {}

  /** Reads any bytes without throwing: an exception here would restart the job, again and again. */
  public static InputRecord read(
      byte @Nullable [] record, SourcePosition origin, ZoneId zone, long now) {
    byte[] bytes = record == null ? new byte[0] : record;
    try {
      JsonInput.checkSize(bytes, JsonInput.LARGEST_RECORD);
      FlatJson json = new FlatJson(bytes, SCALARS);
      long time = json.time(zone, now);
      if (json.get("heartbeat").equals("true") && json.get("entity").isEmpty()) {
        return new InputRecord.Heartbeat(time, origin);
      }
      Sample plain =
          new SampleFields(
                  json.get("entity"),
                  json.get("resource"),
                  json.get("value"),
                  json.get("capacity"),
                  json.get("pool"),
                  json.labels())
              .at(time);
      JsonNode summary = json.stepSummary();
      Sample sample =
          new Sample(
              plain.series(),
              new Measurement(
                  time,
                  "",
                  plain.measurement().value(),
                  AggregationRule.PLAIN,
                  plain.measurement().metadata().with(MemberStatusJson.read(json)),
                  "",
                  summary == null ? null : StepSummaryJson.read(summary, time)));
      boolean poolOnly = json.get("poolOnly").equals("true");
      if (poolOnly) {
        SampleFields.required("pool", json.get("pool"));
      }
      return new InputRecord.Accepted(
          poolOnly
              ? new Sample(sample.series().as(SeriesKind.MEMBER), sample.measurement())
              : sample,
          origin);
    } catch (BadRecord e) {
      return e.at(origin, bytes);
    }
  }

  /** Writes a sample with every digit, so that reading it back gives the same sample. */
  public static byte[] write(Sample sample) {
    Measurement measurement = sample.measurement();
    return Json.object(
        json -> {
          json.writeStringField("timestamp", Instant.ofEpochMilli(measurement.time()).toString());
          json.writeStringField("entity", sample.series().name());
          json.writeStringField("resource", sample.series().resource());
          json.writeNumberField("value", measurement.value());
          if (!Double.isNaN(measurement.metadata().capacity())) {
            json.writeNumberField("capacity", measurement.metadata().capacity());
          }
          if (measurement.metadata().pool() != null) {
            json.writeStringField("pool", measurement.metadata().pool());
          }
          if (sample.series().kind() == SeriesKind.MEMBER) {
            json.writeBooleanField("poolOnly", true);
          }
          MemberStatusJson.write(json, measurement.metadata().status());
          Json.labels(json, measurement.metadata().labels());
          StepSummary summary = measurement.summary();
          if (summary != null) {
            StepSummaryJson.write(json, summary, measurement.time());
          }
        });
  }

  public static byte[] heartbeat(long time) {
    return Json.object(
        json -> {
          Json.time(json, "timestamp", time);
          json.writeBooleanField("heartbeat", true);
        });
  }
}
