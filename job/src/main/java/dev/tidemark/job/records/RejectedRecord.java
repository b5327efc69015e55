package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import dev.tidemark.operators.records.SourcePosition;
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
  public static OutputRecord write(InputRecord inputRecord) {
    InputRecord.Rejected rejected =
        inputRecord instanceof InputRecord.Rejected refused ? refused : late(inputRecord);
    SourcePosition origin = rejected.origin();
    String key =
        origin.name() + (origin.isFile() ? "" : "/" + origin.partition()) + "/" + origin.position();
    Source source =
        origin.isFile()
            ? new Source(origin.name(), origin.position(), "", null, null)
            : new Source("", null, origin.name(), origin.partition(), origin.position());
    return RecordCodec.write(
        OutputTopic.REJECTED,
        key,
        new RejectedRecord(rejected.code(), rejected.reason(), source, rejected.input()));
  }

  private static InputRecord.Rejected late(InputRecord inputRecord) {
    Instant time = Instant.ofEpochMilli(inputRecord.eventTime());
    return new BadRecord(
            "late",
            "the step of "
                + time
                + " had closed when this sample came; a longer lateness waits for such samples")
        .at(
            inputRecord.origin(),
            inputRecord instanceof InputRecord.Accepted accepted
                ? SampleJson.write(accepted.sample())
                : BatchJson.write(((InputRecord.Submitted) inputRecord).job()));
  }
}
