package dev.tidemark.operators.records;

import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decoded input record: a sample, a batch job, a market update, or the reason why it gave none.
 */
public sealed interface InputRecord {
  /** A record that gave a sample. */
  record Accepted(Sample sample, SourcePosition origin) implements InputRecord {}

  /** A record that gave a batch job. */
  record Submitted(BatchJob job, SourcePosition origin) implements InputRecord {}

  /** A record that gave an update of the spot market. */
  record Quoted(AllocatorInput update, SourcePosition origin) implements InputRecord {}

  /**
   * A record that can't be used.
   *
   * @param code the kind of fault, which stays the same from release to release
   * @param input the start of the record
   */
  record Rejected(String code, String reason, SourcePosition origin, String input)
      implements InputRecord {}

  /**
   * A record's metrics that no mapping picks.
   *
   * @param names of some of them
   */
  record Ignored(int count, List<String> names, SourcePosition origin) implements InputRecord {}

  /** A producer's word that its partition has every sample before a time. */
  record Heartbeat(long time, SourcePosition origin) implements InputRecord {}

  /**
   * A record that changes the calendar.
   *
   * @param entry null if the one with this name is removed
   */
  record CalendarChange(String name, @Nullable CalendarEntry entry, SourcePosition origin)
      implements InputRecord {}

  SourcePosition origin();

  /** The time that it moves event time to; the least long for what doesn't. */
  default long eventTime() {
    if (this instanceof Accepted accepted) {
      return accepted.sample.measurement().time();
    }
    return this instanceof Submitted submitted ? submitted.job.time() : Long.MIN_VALUE;
  }

  static void write(InputRecord inputRecord, DataOutput out) throws IOException {
    inputRecord.origin().write(out);
    if (inputRecord instanceof Accepted accepted) {
      out.writeByte('S');
      accepted.sample.write(out);
    } else if (inputRecord instanceof Submitted submitted) {
      out.writeByte('J');
      submitted.job.write(out);
    } else if (inputRecord instanceof Quoted quoted) {
      out.writeByte('M');
      AllocatorInput.write(quoted.update, out);
    } else if (inputRecord instanceof Ignored ignored) {
      out.writeByte('I');
      out.writeInt(ignored.count);
      Codecs.write(out, ignored.names, (name, to) -> to.writeUTF(name));
    } else if (inputRecord instanceof Heartbeat heartbeat) {
      out.writeByte('H');
      out.writeLong(heartbeat.time);
    } else if (inputRecord instanceof CalendarChange change) {
      out.writeByte('C');
      out.writeUTF(change.name);
      Codecs.writeNullable(out, change.entry, CalendarEntry::write);
    } else if (inputRecord instanceof Rejected rejected) {
      out.writeByte('R');
      out.writeUTF(rejected.code);
      out.writeUTF(rejected.reason);
      out.writeUTF(rejected.input);
    }
  }

  static InputRecord read(DataInput in) throws IOException {
    SourcePosition origin = SourcePosition.read(in);
    return switch (in.readByte()) {
      case 'S' -> new Accepted(Sample.read(in), origin);
      case 'J' -> new Submitted(BatchJob.read(in), origin);
      case 'M' -> new Quoted(AllocatorInput.read(in), origin);
      case 'I' -> new Ignored(in.readInt(), Codecs.read(in, DataInput::readUTF), origin);
      case 'H' -> new Heartbeat(in.readLong(), origin);
      case 'C' ->
          new CalendarChange(in.readUTF(), Codecs.readNullable(in, CalendarEntry::read), origin);
      default -> new Rejected(in.readUTF(), in.readUTF(), origin, in.readUTF());
    };
  }
}
