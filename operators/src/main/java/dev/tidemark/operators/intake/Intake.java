package dev.tidemark.operators.intake;

import dev.tidemark.models.batch.Job;
import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.spot.News;
import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decoded input record: a sample, a batch job, a market update, or the reason why it gave none.
 */
public sealed interface Intake {
  /** A record that gave a sample. */
  record Accepted(Sample sample, Origin origin) implements Intake {}

  /** A record that gave a batch job. */
  record Submitted(Job job, Origin origin) implements Intake {}

  /** A record that gave an update of the spot market. */
  record Quoted(News news, Origin origin) implements Intake {}

  /**
   * A record that can't be used.
   *
   * @param code the kind of fault, which stays the same from release to release
   * @param input the start of the record
   */
  record Rejected(String code, String reason, Origin origin, String input) implements Intake {}

  /**
   * A record's metrics that no mapping picks.
   *
   * @param names of some of them
   */
  record Ignored(int count, List<String> names, Origin origin) implements Intake {}

  /** A producer's word that its partition has every sample before a time. */
  record Heartbeat(long time, Origin origin) implements Intake {}

  /**
   * A record that changes the calendar.
   *
   * @param entry null if the one with this name is removed
   */
  record CalendarChange(String name, @Nullable CalendarEntry entry, Origin origin)
      implements Intake {}

  Origin origin();

  /** The time that it moves event time to; the least long for what doesn't. */
  default long eventTime() {
    if (this instanceof Accepted accepted) {
      return accepted.sample.point().time();
    }
    return this instanceof Submitted submitted ? submitted.job.time() : Long.MIN_VALUE;
  }

  static void write(Intake intake, DataOutput out) throws IOException {
    intake.origin().write(out);
    if (intake instanceof Accepted accepted) {
      out.writeByte('S');
      accepted.sample.write(out);
    } else if (intake instanceof Submitted submitted) {
      out.writeByte('J');
      submitted.job.write(out);
    } else if (intake instanceof Quoted quoted) {
      out.writeByte('M');
      News.write(quoted.news, out);
    } else if (intake instanceof Ignored ignored) {
      out.writeByte('I');
      out.writeInt(ignored.count);
      Lists.write(out, ignored.names, (name, to) -> to.writeUTF(name));
    } else if (intake instanceof Heartbeat heartbeat) {
      out.writeByte('H');
      out.writeLong(heartbeat.time);
    } else if (intake instanceof CalendarChange change) {
      out.writeByte('C');
      out.writeUTF(change.name);
      Lists.writeNullable(out, change.entry, CalendarEntry::write);
    } else if (intake instanceof Rejected rejected) {
      out.writeByte('R');
      out.writeUTF(rejected.code);
      out.writeUTF(rejected.reason);
      out.writeUTF(rejected.input);
    }
  }

  static Intake read(DataInput in) throws IOException {
    Origin origin = Origin.read(in);
    return switch (in.readByte()) {
      case 'S' -> new Accepted(Sample.read(in), origin);
      case 'J' -> new Submitted(Job.read(in), origin);
      case 'M' -> new Quoted(News.read(in), origin);
      case 'I' -> new Ignored(in.readInt(), Lists.read(in, DataInput::readUTF), origin);
      case 'H' -> new Heartbeat(in.readLong(), origin);
      case 'C' ->
          new CalendarChange(in.readUTF(), Lists.readNullable(in, CalendarEntry::read), origin);
      default -> new Rejected(in.readUTF(), in.readUTF(), origin, in.readUTF());
    };
  }
}
