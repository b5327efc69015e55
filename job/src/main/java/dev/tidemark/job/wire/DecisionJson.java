package dev.tidemark.job.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidemark.models.capacity.Advice;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.capacity.Policies;
import dev.tidemark.models.capacity.Policy;
import dev.tidemark.models.capacity.Unit;
import dev.tidemark.models.rules.Factor;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Writes decisions. */
public record DecisionJson(Policies policies) implements Serializable {
  public Outgoing write(Decision decision) {
    Policy policy = policies.of(decision.pool());
    Unit unit = policy.unitOf(decision);
    return new Outgoing(
        Output.DECISIONS,
        decision.pool(),
        Json.object(
            json -> {
              json.writeStringField("pool", decision.pool());
              Json.time(json, "time", decision.time());
              Json.time(json, "validUntil", decision.time() + policy.validity().toMillis());
              json.writeNumberField("units", decision.units());
              json.writeNumberField("neededUnits", decision.neededUnits());
              json.writeNumberField("change", decision.change());
              json.writeNumberField("members", decision.members());
              Json.numberIfKnown(json, "running", decision.footprint().running());
              json.writeStringField("status", decision.status().label());
              if (decision.saturated()) {
                json.writeBooleanField("saturated", true);
              }
              json.writeStringField("limitedBy", decision.limitedBy());
              Json.numberIfKnown(json, "unitSize", decision.footprint().unitSize());
              byResource(json, "demand", decision, Decision.Usage::demand);
              Json.numberIfKnown(json, "load", decision.load());
              json.writeStringField("reason", decision.reason());
              json.writeArrayFieldStart("drivers");
              for (Factor driver : decision.drivers()) {
                json.writeStartObject();
                json.writeStringField("feature", driver.name());
                Json.number(json, "share", driver.influence());
                json.writeEndObject();
              }
              json.writeEndArray();
              json.writeNumberField("freeUnits", decision.freeUnits());
              byResource(json, "spare", decision, Decision.Usage::spare);
              Json.numberIfKnown(json, "compliance", decision.compliance());
              Json.numberIfKnown(
                  json, "watts", unit.watts(decision.units(), Math.max(0, decision.load())));
              Json.numberIfKnown(json, "hourlyCost", decision.units() * unit.price());
              advice(json, decision.advice());
              Json.workload(json, decision.owner());
            }));
  }

  private static void advice(JsonGenerator json, List<Advice> all) throws IOException {
    if (all.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("advice");
    for (Advice advice : all) {
      json.writeStartObject();
      if (!advice.container().isEmpty()) {
        json.writeStringField("container", advice.container());
      }
      json.writeStringField("resource", advice.resource());
      Json.number(json, "request", advice.request());
      Json.number(json, "advised", advice.advised());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void byResource(
      JsonGenerator json, String name, Decision decision, ToDoubleFunction<Decision.Usage> figure)
      throws IOException {
    json.writeObjectFieldStart(name);
    for (Decision.Usage usage : decision.resources()) {
      Json.number(json, usage.resource(), figure.applyAsDouble(usage));
    }
    json.writeEndObject();
  }
}
