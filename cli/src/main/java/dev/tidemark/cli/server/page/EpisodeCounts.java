package dev.tidemark.cli.server.page;

import dev.tidemark.job.records.AnomalyRecord;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Counts episodes by their latest kind, since one can close as another kind than it opened as. */
public final class EpisodeCounts {
  private static final int MOST_OPEN = 100_000;

  private final Map<String, Long> byKind = new TreeMap<>();
  private final Map<String, String> openKinds = new HashMap<>();
  private long incidents;

  public void accept(AnomalyRecord anomaly) {
    if (anomaly.isOpen()) {
      incidents += anomaly.incident().equals(anomaly.id()) ? 1 : 0;
      byKind.merge(anomaly.kind(), 1L, Long::sum);
      if (openKinds.size() < MOST_OPEN) {
        openKinds.put(anomaly.id(), anomaly.kind());
      }
    } else {
      String opened = openKinds.remove(anomaly.id());
      if (opened != null) {
        byKind.computeIfPresent(opened, (kind, count) -> count == 1 ? null : count - 1);
        byKind.merge(anomaly.kind(), 1L, Long::sum);
      }
    }
  }

  public Map<String, Long> byKind() {
    return Collections.unmodifiableMap(byKind);
  }

  public long incidents() {
    return incidents;
  }
}
