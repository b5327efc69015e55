package dev.tidemark.job.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Meter;
import dev.tidemark.models.series.Point;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.StepSummary;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Origin;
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
  public static Intake read(byte @Nullable [] record, Origin origin, ZoneId zone, long now) {
    byte[] bytes = record == null ? new byte[0] : record;
    try {
      JsonInput.checkSize(bytes, JsonInput.LARGEST_RECORD);
      FlatJson json = new FlatJson(bytes, SCALARS);
      long time = json.time(zone, now);
      if (json.get("heartbeat").equals("true") && json.get("entity").isEmpty()) {
        return new Intake.Heartbeat(time, origin);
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
              new Point(
                  time,
                  "",
                  plain.point().value(),
                  Meter.PLAIN,
                  plain.point().traits().with(MemberStatusJson.read(json)),
                  "",
                  summary == null ? null : StepSummaryJson.read(summary, time)));
      boolean poolOnly = json.get("poolOnly").equals("true");
      if (poolOnly) {
        SampleFields.required("pool", json.get("pool"));
      }
      return new Intake.Accepted(
          poolOnly ? new Sample(sample.series().as(Kind.MEMBER), sample.point()) : sample, origin);
    } catch (BadRecord e) {
      return e.at(origin, bytes);
    }
  }

  /** Writes a sample with every digit, so that reading it back gives the same sample. */
  public static byte[] write(Sample sample) {
    Point point = sample.point();
    return Json.object(
        json -> {
          json.writeStringField("timestamp", Instant.ofEpochMilli(point.time()).toString());
          json.writeStringField("entity", sample.series().name());
          json.writeStringField("resource", sample.series().resource());
          json.writeNumberField("value", point.value());
          if (!Double.isNaN(point.traits().capacity())) {
            json.writeNumberField("capacity", point.traits().capacity());
          }
          if (point.traits().pool() != null) {
            json.writeStringField("pool", point.traits().pool());
          }
          if (sample.series().kind() == Kind.MEMBER) {
            json.writeBooleanField("poolOnly", true);
          }
          MemberStatusJson.write(json, point.traits().status());
          Json.labels(json, point.traits().labels());
          StepSummary summary = point.summary();
          if (summary != null) {
            StepSummaryJson.write(json, summary, point.time());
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
