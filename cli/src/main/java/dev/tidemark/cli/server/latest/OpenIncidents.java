package dev.tidemark.cli.server.latest;

import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.models.anomaly.Anomaly;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The incidents that have an open episode, in bounded memory. Threads can't share it. */
public final class OpenIncidents {
  private static final int MOST_EPISODES = 100_000;

  private final Map<String, Episode> episodes = new LinkedHashMap<>();
  private final Map<String, Incident> incidents = new LinkedHashMap<>();

  private record Episode(String incident, String kind) {}

  /**
   * An open incident.
   *
   * @param first its first episode, which describes it for as long as any is open
   */
  public record Incident(AnomalyRecord first, int episodes) {
    public boolean isTrend() {
      return first.kind().equals(Anomaly.Type.TREND.label());
    }
  }

  void accept(AnomalyRecord anomaly) {
    if (!anomaly.isOpen()) {
      close(anomaly.id());
    } else if (episodes.putIfAbsent(anomaly.id(), new Episode(anomaly.incident(), anomaly.kind()))
        == null) {
      incidents.merge(
          anomaly.incident(),
          new Incident(anomaly, 1),
          (known, added) -> new Incident(known.first, known.episodes + 1));
      if (episodes.size() > MOST_EPISODES) {
        close(episodes.keySet().iterator().next());
      }
    }
  }

  private void close(String id) {
    Episode episode = episodes.remove(id);
    if (episode != null) {
      incidents.computeIfPresent(
          episode.incident,
          (unused, known) ->
              known.episodes == 1 ? null : new Incident(known.first, known.episodes - 1));
    }
  }

  /** The oldest first. */
  public List<Incident> all() {
    return incidents.values().stream()
        .sorted(
            Comparator.comparing((Incident incident) -> incident.first.time())
                .thenComparing(incident -> incident.first.incident()))
        .toList();
  }

  public Map<String, Long> episodesByKind() {
    return episodes.values().stream()
        .collect(Collectors.groupingBy(Episode::kind, HashMap::new, Collectors.counting()));
  }
}
