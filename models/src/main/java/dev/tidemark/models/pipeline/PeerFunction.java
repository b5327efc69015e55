package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.PeerOutlierDetector;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesTtl;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by a pool's series. Compares its members with each other. */
public record PeerFunction(PipelineConfig config)
    implements StepFunction<Reading, Anomaly, PeerOutlierDetector>, Serializable {

  @Override
  public long apply(
      PeerOutlierDetector peers,
      String key,
      long end,
      List<Reading> members,
      Consumer<Anomaly> out) {
    members.sort(Comparator.comparing(Reading::series));
    peers.observe(members, config.anomalies(), out);
    peers.sweep(end + 1 - config.stepLength(), out);
    return SeriesTtl.expiry(end, config.stepLength(), 0);
  }

  @Override
  public long wakeUp(PeerOutlierDetector peers, long end) {
    return peers.isEmpty() ? NEVER : end + config.stepLength();
  }
}
