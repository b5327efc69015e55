package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Origin;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

public record RejectedRecord(
    String code,
    String reason,
    Source source,
    @JsonInclude(JsonInclude.Include.ALWAYS) String input)
    implements JobRecord {
  /** A file's line, or a topic's partition and offset. */
  public record Source(
      String file,
      @Nullable Long line,
      String topic,
      @Nullable Integer partition,
      @Nullable Long offset) {}

  /**
   * Writes a record that was rejected when it was read or, if it was accepted then, came too late.
   */
  public static Outgoing write(Intake intake) {
    Intake.Rejected rejected = intake instanceof Intake.Rejected refused ? refused : late(intake);
    Origin origin = rejected.origin();
    String key =
        origin.name() + (origin.isFile() ? "" : "/" + origin.partition()) + "/" + origin.position();
    Source source =
        origin.isFile()
            ? new Source(origin.name(), origin.position(), "", null, null)
            : new Source("", null, origin.name(), origin.partition(), origin.position());
    return Records.write(
        Output.REJECTED,
        key,
        new RejectedRecord(rejected.code(), rejected.reason(), source, rejected.input()));
  }

  private static Intake.Rejected late(Intake intake) {
    Instant time = Instant.ofEpochMilli(intake.eventTime());
    return new BadRecord(
            "late",
            "the step of "
                + time
                + " had closed when this sample came; a longer lateness waits for such samples")
        .at(
            intake.origin(),
            intake instanceof Intake.Accepted accepted
                ? SampleJson.write(accepted.sample())
                : BatchJson.write(((Intake.Submitted) intake).job()));
  }
}
