package dev.tidemark.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.server.latest.LatestRecords;
import dev.tidemark.cli.server.latest.PoolState;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.Timestamps;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * What autoscalers ask for. It never gives a zero for what isn't known: they must see an error, and
 * fall back.
 */
public final class DecisionEndpoint {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private final LatestRecords latest;
  private final ZoneId zone;
  private volatile @Nullable DecisionArchive archive;

  DecisionEndpoint(LatestRecords latest, ZoneId zone) {
    this.latest = latest;
    this.zone = zone;
  }

  public void findEarlierIn(DecisionArchive topic) {
    archive = topic;
  }

  Reply current(String pool, long now) {
    return latest
        .decisions()
        .of(pool)
        .map(
            state ->
                state.isValidAt(now)
                    ? Reply.of(state.json())
                    : Reply.error(
                        503,
                        "The last decision was valid until " + state.latest().validUntil() + "."))
        .orElseGet(
            () ->
                Reply.error(
                    404,
                    "No decision for this pool"
                        + latest
                            .forecasts()
                            .whyNoDecision(pool)
                            .map(reason -> ": " + reason)
                            .orElse("")
                        + "."));
  }

  Reply earlier(String pool, String time) {
    try {
      return standingAt(pool, Timestamps.parse(time, zone, System.currentTimeMillis()))
          .map(Reply::of)
          .orElse(
              Reply.error(
                  404, "The topic holds no decision for this pool that stood at that time."));
    } catch (BadRecord e) {
      return Reply.error(400, "The time can't be used: " + e.getMessage() + ".");
    } catch (KafkaException e) {
      return Reply.error(503, "Kafka isn't answering, and only it holds earlier decisions.");
    }
  }

  private Optional<byte[]> standingAt(String pool, long time) {
    Optional<PoolState> last = latest.decisions().of(pool).filter(state -> state.time() <= time);
    DecisionArchive topic = archive;
    return last.isPresent() || topic == null
        ? last.filter(state -> state.isValidAt(time)).map(PoolState::json)
        : topic.find(pool, time);
  }

  JsonNode poolList(long now) {

    Map<String, ObjectNode> rows = new TreeMap<>();
    for (PoolState pool : latest.decisions().all()) {
      DecisionRecord decision = pool.latest();
      rows.put(
          decision.pool(),
          JSON.objectNode()
              .put("pool", decision.pool())
              .put("status", decision.status())
              .put("units", decision.units())
              .put("time", decision.time().toString())
              .put("valid", pool.isValidAt(now))
              .put("reason", decision.reason()));
    }
    latest
        .forecasts()
        .withoutDecisions()
        .forEach(
            (name, reason) ->
                rows.put(
                    name,
                    JSON.objectNode()
                        .put("pool", name)
                        .put("status", "no-decision")
                        .put("reason", reason)));
    return JSON.arrayNode().addAll(rows.values());
  }
}
