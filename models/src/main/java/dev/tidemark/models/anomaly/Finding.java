package dev.tidemark.models.anomaly;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.Steps;
import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What incidents are made from: either an episode's record, or a pool's headcount.
 *
 * @param end the last millisecond of its step
 */
public record Finding(long end, @Nullable Anomaly anomaly, @Nullable Headcount headcount) {
  /**
   * @param missing the members that have fallen silent and are waited for
   */
  record Headcount(String pool, int members, int missing) {}

  public static Finding of(Anomaly anomaly, long stepLength) {
    return new Finding(Steps.endOf(anomaly.time(), stepLength), anomaly, null);
  }

  /** Whether it is a pool's work, which moves to the others when a member is removed on purpose. */
  public static boolean hasHeadcount(Forecast forecast) {
    SeriesKey series = forecast.reading().series();
    return series.kind() == Kind.POOL && !PerMember.appliesTo(series);
  }

  public static Finding headcountOf(Forecast pool) {
    Reading reading = pool.reading();
    return new Finding(
        reading.end(),
        null,
        new Headcount(reading.series().name(), reading.basis().count(), reading.basis().missing()));
  }

  public void write(DataOutput out) throws IOException {
    out.writeLong(end);
    Lists.writeNullable(out, anomaly, Anomaly::write);
    Lists.writeNullable(
        out,
        headcount,
        (count, to) -> {
          to.writeUTF(count.pool);
          to.writeInt(count.members);
          to.writeInt(count.missing);
        });
  }

  public static Finding read(DataInput in) throws IOException {
    return new Finding(
        in.readLong(),
        Lists.readNullable(in, Anomaly::read),
        Lists.readNullable(
            in, from -> new Headcount(from.readUTF(), from.readInt(), from.readInt())));
  }
}
