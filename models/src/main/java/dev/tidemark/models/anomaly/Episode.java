package dev.tidemark.models.anomaly;

import dev.tidemark.models.series.Reading;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** An open episode of one series. Its values stay out of the normal range until it has ended. */
final class Episode {
  /** Breaches that are closer together than this belong to one episode. */
  private static final long QUIET_PERIOD = Duration.ofHours(2).toMillis();

  /** What goes on for this long is the new normal. */
  private static final long MAX_DURATION = Duration.ofHours(12).toMillis();

  final Anomaly opening;
  final MinMaxTable seen;

  /**
   * The normal range of this episode's values alone, which replaces the old one after a level
   * shift.
   */
  final NormalRange candidateRange;

  private double score;
  private long lastBreach;
  private int breachedSteps;

  Episode(Anomaly opening) {
    this(opening, new MinMaxTable(DetectorSignals.SLOTS), new NormalRange());
  }

  private Episode(Anomaly opening, MinMaxTable seen, NormalRange candidateRange) {
    this.opening = opening;
    this.seen = seen;
    this.candidateRange = candidateRange;
  }

  void observe(Reading reading, DetectorSignals signals, Optional<Breach> finding) {
    signals.addTo(seen);
    // The first hours hold the jump itself.
    if (reading.time() - opening.time() >= MAX_DURATION / 4) {
      candidateRange.learn(signals, reading.length());
    }
    if (finding.isPresent()) {
      score = Math.max(score, Anomaly.scoreOf(finding.get().margins()));
      lastBreach = reading.time();
      breachedSteps++;
    }
  }

  boolean hasPassed(long time) {
    return time - lastBreach >= QUIET_PERIOD;
  }

  boolean hasLasted(long time) {
    return time - opening.time() >= MAX_DURATION;
  }

  /** Whether most of its steps were breaches, as in a level shift and unlike a string of bursts. */
  boolean isSteady(Reading reading) {
    return 2L * breachedSteps * reading.length() > reading.time() - opening.time();
  }

  Anomaly passed(long time, double value) {
    return opening
        .as(opening.type(), score)
        .closing(time, value, "back to normal; it began with " + opening.reason());
  }

  Anomaly lasted(Reading reading) {
    return opening
        .as(isSteady(reading) ? Anomaly.Type.LEVEL_SHIFT : opening.type(), score)
        .closing(
            reading.time(),
            reading.value(),
            "it has lasted 12 hours, and is now taken as normal; it began with "
                + opening.reason());
  }

  Anomaly cutShort(long time) {
    return opening
        .as(opening.type(), score)
        .closing(time, Double.NaN, "the data has stopped; it began with " + opening.reason());
  }

  void write(DataOutput out) throws IOException {
    opening.write(out);
    seen.write(out);
    candidateRange.write(out, /* withPastWeeks= */ true);
    out.writeDouble(score);
    out.writeLong(lastBreach);
    out.writeInt(breachedSteps);
  }

  static Episode read(DataInput in) throws IOException {
    Episode episode = new Episode(Anomaly.read(in), MinMaxTable.read(in), NormalRange.read(in));
    episode.score = in.readDouble();
    episode.lastBreach = in.readLong();
    episode.breachedSteps = in.readInt();
    return episode;
  }
}
