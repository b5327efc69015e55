package dev.tidemark.models.anomaly;

import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;

/**
 * An anomaly event: the opening or the close of an episode.
 *
 * @param opened the step at which the episode was detected
 * @param time the step at which this record was
 * @param actual NaN for a silence
 * @param score from 0.5, at the threshold, towards 1
 * @param fullAt when a trend will reach the capacity; otherwise 0
 * @param incident the id of the first of the episodes that share its cause; empty until it is
 *     grouped
 */
public record Anomaly(
    SeriesKey series,
    SeriesMetadata metadata,
    Type type,
    long opened,
    long time,
    boolean open,
    double actual,
    double expected,
    double score,
    String reason,
    long fullAt,
    String incident) {

  /** What is odd. */
  public enum Type {
    SPIKE,
    DROP,
    LEVEL_SHIFT,
    OUT_OF_SEASON,
    SILENT,
    UNDERUSED,
    OVERLOADED,
    TREND;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /**
   * The same for both records of an episode. A series may stand out from its peers and its past,
   * and have a trend, all at once.
   */
  public String id() {
    return series.id()
        + "@"
        + Instant.ofEpochMilli(opened)
        + (type == Type.UNDERUSED || type == Type.OVERLOADED
            ? "/peers"
            : type == Type.TREND ? "/trend" : "");
  }

  /** Its pool or, without one, its own entity or class of arrivals. */
  String subject() {
    return metadata.pool() != null
        ? SeriesKind.POOL.label() + "/" + metadata.pool()
        : series.kind().label() + "/" + series.name();
  }

  /** The score of a deviation of so many margins. */
  static double scoreOf(double margins) {
    return 1 - 1 / (1 + margins);
  }

  static Anomaly opening(
      Reading reading, Type type, double expected, double margins, String reason) {
    return new Anomaly(
        reading.series(),
        reading.metadata(),
        type,
        reading.time(),
        reading.time(),
        true,
        reading.value(),
        expected,
        scoreOf(margins),
        reason,
        0,
        "");
  }

  Anomaly closing(long at, double value, String why) {
    return new Anomaly(
        series, metadata, type, opened, at, false, value, expected, score, why, 0, "");
  }

  Anomaly as(Type other, double highestScore) {
    return with(other, highestScore, reason, fullAt, incident);
  }

  Anomaly fullAt(long due) {
    return with(type, score, reason, due, incident);
  }

  Anomaly because(String why) {
    return with(type, score, why, fullAt, incident);
  }

  Anomaly in(String incidentId) {
    return with(type, score, reason, fullAt, incidentId);
  }

  private Anomaly with(Type kind, double highest, String why, long due, String group) {
    return new Anomaly(
        series, metadata, kind, opened, time, open, actual, expected, highest, why, due, group);
  }

  public void write(DataOutput out) throws IOException {
    series.write(out);
    metadata.write(out);
    out.writeUTF(type.name());
    out.writeLong(opened);
    out.writeLong(time);
    out.writeBoolean(open);
    out.writeDouble(actual);
    out.writeDouble(expected);
    out.writeDouble(score);
    out.writeUTF(reason);
    out.writeLong(fullAt);
    out.writeUTF(incident);
  }

  public static Anomaly read(DataInput in) throws IOException {
    return new Anomaly(
        SeriesKey.read(in),
        SeriesMetadata.read(in),
        Type.valueOf(in.readUTF()),
        in.readLong(),
        in.readLong(),
        in.readBoolean(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readUTF(),
        StateVersion.of(in) < 2 ? 0 : in.readLong(),
        StateVersion.of(in) < 2 ? "" : in.readUTF());
  }
}
