package dev.tidemark.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tidemark.job.wire.BadRecord;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** What each path answers, once a request has been let in. */
final class Routes {
  static final String POOLS = "/api/pools/";

  /** The pools whose charts /api/view holds. The page itself asks for one at a time. */
  private static final int CHARTS_IN_VIEW = 200;

  private static final Reply STARTING = Reply.error(503, "Still reading the latest decisions.");

  private final LiveState state;

  Routes(LiveState state) {
    this.state = state;
  }

  Reply health() {
    return state.isReady()
        ? Reply.of(JsonNodeFactory.instance.objectNode().put("status", "ok"))
        : STARTING;
  }

  Reply answer(String path, Map<String, String> query) {
    String name = query.getOrDefault("name", "");
    return switch (path) {
      case "/metrics" -> state.isReady() ? metrics() : STARTING;
      case "/api/pools" -> state.isReady() ? Reply.of(state.poolList()) : STARTING;
      case "/api/view" -> Reply.of(state.view(query.containsKey("brief") ? 0 : CHARTS_IN_VIEW));
      case "/api/series" ->
          state.series(name).map(Reply::of).orElse(Reply.error(404, "No such series."));
      case "/api/pool-chart" ->
          state.poolChart(name).map(Reply::of).orElse(Reply.error(404, "No such pool."));
      default ->
          path.startsWith(POOLS)
              ? decision(path.substring(POOLS.length()), query.get("time"))
              : Reply.error(404, "No such route.");
    };
  }

  private Reply metrics() {
    Gauges gauges = state.gauges();
    return new Reply(
        200,
        GaugeWriter.CONTENT_TYPE,
        out -> {
          Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
          gauges.write(new GaugeWriter(text));
          text.flush();
        });
  }

  /** Never a zero for what isn't known: an autoscaler must see an error, and fall back. */
  private Reply decision(String pool, @Nullable String time) {
    if (!state.isReady()) {
      return STARTING;
    }
    if (time != null) {
      return earlierDecision(pool, time);
    }
    return state
        .latestDecision(pool)
        .map(
            latest ->
                latest.isValidAt(state.now())
                    ? Reply.of(latest.json())
                    : Reply.error(
                        503,
                        "The last decision was valid until " + latest.latest().validUntil() + "."))
        .orElseGet(
            () ->
                Reply.error(
                    404,
                    "No decision for this pool"
                        + state.whyNoDecision(pool).map(reason -> ": " + reason).orElse("")
                        + "."));
  }

  private Reply earlierDecision(String pool, String time) {
    try {
      return state
          .decisionAt(pool, state.parseTime(time))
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
}
