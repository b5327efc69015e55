package dev.tidemark.job.wire;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;

/** Writes anomalies. */
public final class AnomalyJson {
  private AnomalyJson() {}

  public static Outgoing write(Anomaly anomaly) {
    return new Outgoing(
        Output.ANOMALIES,
        anomaly.id(),
        Json.object(
            json -> {
              json.writeStringField("id", anomaly.id());
              json.writeStringField(
                  "incident", anomaly.incident().isEmpty() ? anomaly.id() : anomaly.incident());
              Json.series(json, anomaly.series());
              if (anomaly.traits().pool() != null) {
                json.writeStringField("memberOf", anomaly.traits().pool());
              }
              Json.time(json, "time", anomaly.time());
              json.writeStringField("state", anomaly.open() ? "open" : "closed");
              json.writeStringField("kind", anomaly.type().label());
              Json.time(json, "openedAt", anomaly.opened());
              if (anomaly.fullAt() != 0) {
                Json.time(json, "fullAt", anomaly.fullAt() / 60_000 * 60_000);
              }
              Json.numberIfKnown(json, "actual", anomaly.actual());
              Json.numberIfKnown(json, "expected", anomaly.expected());
              Json.number(json, "score", anomaly.score());
              json.writeStringField("reason", anomaly.reason());
              Json.labels(json, anomaly.traits().labels());
            }));
  }
}
