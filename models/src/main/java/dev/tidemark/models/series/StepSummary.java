package dev.tidemark.models.series;

import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * What a step's raw points showed beside their mean. A point that has one stands for all of them.
 *
 * @param first the time of the first measurement
 * @param count the distinct times of measurement
 */
public record StepSummary(
    long first,
    long last,
    int count,
    Utilization.Condition condition,
    List<ContainerUse> containers) {
  /** A sample from which a resampler makes this reading again. */
  public static Sample sampleOf(Reading reading) {
    Basis basis = reading.basis();
    return new Sample(
        reading.series(),
        new Point(
            reading.time(),
            "",
            reading.value(),
            Meter.PLAIN,
            reading.traits(),
            "",
            new StepSummary(
                basis.first(),
                basis.last(),
                basis.count(),
                reading.utilization().condition(),
                reading.utilization().containers())));
  }

  Basis basis() {
    return new Basis(first, last, count, 0, false);
  }

  Utilization utilization() {
    return Utilization.ofMember(condition, containers);
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(first);
    out.writeLong(last);
    out.writeInt(count);
    out.writeUTF(condition.name());
    Lists.write(out, containers, ContainerUse::write);
  }

  static StepSummary read(DataInput in) throws IOException {
    return new StepSummary(
        in.readLong(),
        in.readLong(),
        in.readInt(),
        Utilization.Condition.valueOf(in.readUTF()),
        Lists.read(in, ContainerUse::read));
  }
}
