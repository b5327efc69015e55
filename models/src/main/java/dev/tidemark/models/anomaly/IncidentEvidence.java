package dev.tidemark.models.anomaly;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.Steps;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What incidents are made from: either an episode's record, or a pool's headcount.
 *
 * @param end the last millisecond of its step
 */
public record IncidentEvidence(long end, @Nullable Anomaly anomaly, @Nullable Headcount headcount) {
  /**
   * @param missing the members that have fallen silent and are waited for
   */
  record Headcount(String pool, int members, int missing) {}

  public static IncidentEvidence of(Anomaly anomaly, long stepLength) {
    return new IncidentEvidence(Steps.endOf(anomaly.time(), stepLength), anomaly, null);
  }

  /** Whether it is a pool's work, which moves to the others when a member is removed on purpose. */
  public static boolean hasHeadcount(Forecast forecast) {
    SeriesKey series = forecast.reading().series();
    return series.kind() == SeriesKind.POOL && !PerMember.appliesTo(series);
  }

  public static IncidentEvidence headcountOf(Forecast pool) {
    Reading reading = pool.reading();
    return new IncidentEvidence(
        reading.end(),
        null,
        new Headcount(
            reading.series().name(), reading.provenance().count(), reading.provenance().missing()));
  }

  public void write(DataOutput out) throws IOException {
    out.writeLong(end);
    Codecs.writeNullable(out, anomaly, Anomaly::write);
    Codecs.writeNullable(
        out,
        headcount,
        (count, to) -> {
          to.writeUTF(count.pool);
          to.writeInt(count.members);
          to.writeInt(count.missing);
        });
  }

  public static IncidentEvidence read(DataInput in) throws IOException {
    return new IncidentEvidence(
        in.readLong(),
        Codecs.readNullable(in, Anomaly::read),
        Codecs.readNullable(
            in, from -> new Headcount(from.readUTF(), from.readInt(), from.readInt())));
  }
}
