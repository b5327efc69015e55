package dev.tidemark.models.spot.allocation;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * An instance type, with its present prices and spot availability. Prices are for an hour.
 *
 * @param available spot instances
 * @param interruptionRate the chance that a spot instance is taken back within an hour
 * @param pool the pool whose free units are this type's spot instances; empty for none
 */
public record InstanceType(
    String type,
    double cpu,
    double memory,
    double onDemandPrice,
    double spotPrice,
    int available,
    double interruptionRate,
    String pool)
    implements Serializable {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** Dezhabad 2022, table 4.4: EC2's Linux prices in US East on 17 February 2020. */
  public static final List<InstanceType> DISSERTATION =
      List.of(
          of("m5.large", 2, 8, 0.096, 0.020),
          of("m5.xlarge", 4, 16, 0.192, 0.0399),
          of("c5.large", 2, 4, 0.085, 0.0202),
          of("c5.xlarge", 4, 8, 0.17, 0.0417),
          of("r5.large", 2, 16, 0.126, 0.0209),
          of("r5.xlarge", 4, 32, 0.252, 0.042));

  private static InstanceType of(
      String type, double cpu, double memory, double onDemandPrice, double spotPrice) {
    return new InstanceType(type, cpu, memory, onDemandPrice, spotPrice, UNLIMITED, 0, "");
  }

  /** How many tasks of a size an instance holds. */
  public int holds(double taskCpu, double taskMemory) {
    // 1.2 / 0.4 is a shade under 3.
    return (int) Math.min(10_000, Math.min(cpu / taskCpu, memory / taskMemory) + 1e-9);
  }

  /** The offer on other terms. NaN leaves one as it is. */
  public InstanceType with(double price, double instances, double rate) {
    return new InstanceType(
        type,
        cpu,
        memory,
        onDemandPrice,
        Double.isNaN(price) ? spotPrice : price,
        Double.isNaN(instances) ? available : (int) instances,
        Double.isNaN(rate) ? interruptionRate : rate,
        pool);
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(type);
    for (double number : new double[] {cpu, memory, onDemandPrice, spotPrice}) {
      out.writeDouble(number);
    }
    out.writeInt(available);
    out.writeDouble(interruptionRate);
    out.writeUTF(pool);
  }

  static InstanceType read(DataInput in) throws IOException {
    return new InstanceType(
        in.readUTF(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readInt(),
        in.readDouble(),
        in.readUTF());
  }
}
