package dev.tidemark.models.spot.allocation;

import dev.tidemark.models.spot.batch.ClassWindowStats;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * An input of the allocator: a closed window, an arrival forecast, a spot quote, a queue depth or
 * spare capacity.
 */
public sealed interface AllocatorInput {
  /** When it holds from. */
  long time();

  /**
   * A window has closed.
   *
   * @param oversize its tasks that fit no type
   */
  record Closed(long time, List<ClassWindowStats> classStats, long oversize)
      implements AllocatorInput {}

  /** The forecast of a class's arrivals in the window after this one. */
  record Foreseen(long time, String jobClass, double p50, double p90, boolean warmingUp)
      implements AllocatorInput {}

  /** A spot quote: a type's price, availability and interruption rate. NaN leaves one as it is. */
  record Terms(long time, String type, double price, double available, double interruptionRate)
      implements AllocatorInput {}

  /** How many of a class's tasks are queued. */
  record Queue(long time, String jobClass, long tasks) implements AllocatorInput {}

  /** How many units a pool can do without. */
  record Spare(long time, String pool, int units) implements AllocatorInput {}

  static void write(AllocatorInput update, DataOutput out) throws IOException {
    out.writeLong(update.time());
    if (update instanceof Closed closed) {
      out.writeUTF("closed");
      Codecs.write(out, closed.classStats, ClassWindowStats::write);
      out.writeLong(closed.oversize);
    } else if (update instanceof Foreseen foreseen) {
      out.writeUTF("foreseen");
      out.writeUTF(foreseen.jobClass);
      out.writeDouble(foreseen.p50);
      out.writeDouble(foreseen.p90);
      out.writeBoolean(foreseen.warmingUp);
    } else if (update instanceof Terms terms) {
      out.writeUTF("terms");
      out.writeUTF(terms.type);
      out.writeDouble(terms.price);
      out.writeDouble(terms.available);
      out.writeDouble(terms.interruptionRate);
    } else if (update instanceof Queue queue) {
      out.writeUTF("queue");
      out.writeUTF(queue.jobClass);
      out.writeLong(queue.tasks);
    } else if (update instanceof Spare spare) {
      out.writeUTF("spare");
      out.writeUTF(spare.pool);
      out.writeInt(spare.units);
    }
  }

  static AllocatorInput read(DataInput in) throws IOException {
    long time = in.readLong();
    String kind = in.readUTF();
    return switch (kind) {
      case "closed" -> new Closed(time, Codecs.read(in, ClassWindowStats::read), in.readLong());
      case "foreseen" ->
          new Foreseen(time, in.readUTF(), in.readDouble(), in.readDouble(), in.readBoolean());
      case "terms" ->
          new Terms(time, in.readUTF(), in.readDouble(), in.readDouble(), in.readDouble());
      case "queue" -> new Queue(time, in.readUTF(), in.readLong());
      case "spare" -> new Spare(time, in.readUTF(), in.readInt());
      default -> throw new IOException("Unknown news: " + kind);
    };
  }
}
