package dev.tidemark.cli.server.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.server.latest.OpenIncidents;
import dev.tidemark.job.records.AnomalyRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Some episodes: the open ones and then the latest of a live page, or the strongest of a report.
 */
final class Episodes {
  private static final int KEPT = 2000;
  private static final int INCIDENTS_LISTED = 1000;

  private final Comparator<Shown> worth;
  private final Map<String, Shown> episodes = new HashMap<>();
  private final EpisodeCounts counts = new EpisodeCounts();
  private final DistinctCounter omitted = new DistinctCounter();

  private record Shown(AnomalyRecord latest, ObjectNode json) {}

  Episodes(boolean live) {
    worth =
        Comparator.comparing(
            Shown::latest,
            Comparator.comparing(AnomalyRecord::isOpen)
                .thenComparingDouble(
                    anomaly -> live ? (double) anomaly.time().toEpochMilli() : anomaly.score())
                .thenComparing(AnomalyRecord::id));
  }

  void accept(AnomalyRecord anomaly, ObjectNode json) {
    counts.accept(anomaly);

    omitted.remove(anomaly.id());
    Shown opening =
        episodes.put(
            anomaly.id(), new Shown(anomaly, json.put("chart", SeriesCharts.nameOf(anomaly))));
    if (opening != null) {
      // The opening record says what happened.
      json.set("reason", opening.json.get("reason"));
      json.set("actual", opening.json.get("actual"));
    }
    if (episodes.size() > KEPT + KEPT / 4) {
      for (Shown dropped :
          episodes.values().stream().sorted(worth).limit(episodes.size() - KEPT).toList()) {
        episodes.remove(dropped.latest.id());
        omitted.add(dropped.latest.id());
      }
    }
  }

  /** The names of the series of the episodes that are most worth a look. */
  List<String> foremostSeries(int count) {
    return episodes.values().stream()
        .sorted(worth.reversed())
        .map(shown -> SeriesCharts.nameOf(shown.latest))
        .distinct()
        .limit(count)
        .toList();
  }

  void addTo(ObjectNode data, List<OpenIncidents.Incident> open) {
    data.putArray("anomalies")
        .addAll(episodes.values().stream().sorted(worth.reversed()).map(Shown::json).toList());
    data.withObjectProperty("leftOut").put("anomalies", omitted.count());
    counts.byKind().forEach(data.putObject("episodesByKind")::put);

    ArrayNode list = data.put("openIncidents", open.size()).putArray("incidents");
    open.stream()
        .sorted(
            Comparator.comparing(OpenIncidents.Incident::isTrend)
                .thenComparing(incident -> incident.first().time(), Comparator.reverseOrder()))
        .limit(INCIDENTS_LISTED)
        .forEach(
            incident ->
                list.addObject()
                    .put("id", incident.first().incident())
                    .put("chart", SeriesCharts.nameOf(incident.first()))
                    .put("service", incident.first().service())
                    .put("kind", incident.first().kind())
                    .put("openedAt", incident.first().time().toString())
                    .put("reason", incident.first().reason())
                    .put("episodes", incident.episodes()));
  }
}
