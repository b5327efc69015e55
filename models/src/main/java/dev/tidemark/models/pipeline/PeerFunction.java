package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Peers;
import dev.tidemark.models.series.Lifetime;
import dev.tidemark.models.series.Reading;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Keyed by a pool's series. Compares its members with each other. */
public record PeerFunction(PipelineConfig config)
    implements StepFunction<Reading, Anomaly, Peers>, Serializable {
  @Override
  public Peers newState() {
    return new Peers();
  }

  @Override
  public long apply(
      Peers peers, String key, long end, List<Reading> members, Consumer<Anomaly> out) {
    members.sort(Comparator.comparing(Reading::series));
    peers.observe(members, config.vigilance(), out);
    peers.sweep(end + 1 - config.stepLength(), out);
    return Lifetime.expiry(end, config.stepLength(), 0);
  }

  @Override
  public long wakeUp(Peers peers, long end) {
    return peers.isEmpty() ? NEVER : end + config.stepLength();
  }
}
