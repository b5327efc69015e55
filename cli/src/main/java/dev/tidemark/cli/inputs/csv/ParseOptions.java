package dev.tidemark.cli.inputs.csv;

import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.job.wire.Timestamps;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What is known of files besides their text.
 *
 * @param zone of a time that names none
 * @param now the wall clock
 * @param dateOrder null if the file must show it
 * @param decimal null if the file must show it
 * @param origin the time zero of a trace that counts seconds from its start
 */
public record ParseOptions(
    ZoneId zone,
    long now,
    @Nullable DateOrder dateOrder,
    @Nullable Decimal decimal,
    Instant origin) {
  /** Whether 02/03/2026 is in March or in February. */
  public enum DateOrder {
    DMY,
    MDY
  }

  /** Whether 1,234 is a little over one, or over a thousand. */
  public enum Decimal {
    COMMA,
    POINT
  }

  /** A time that is given as seconds from the origin. */
  public long sinceOrigin(String field, String seconds) throws BadRecord {
    double offset = SampleFields.number(field, SampleFields.required(field, seconds));
    if (offset < 0) {
      throw new BadRecord(
          "before-trace", field + " " + BadRecord.quote(seconds) + " is before the trace's start");
    }
    return Timestamps.parse(
        origin.plusMillis((long) Math.min(1e14, 1000 * offset)).toString(), zone, now);
  }
}
