package dev.tidemark.models.spot.allocation;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;

/**
 * The cost model of a plan: its penalties and constraints besides the price.
 *
 * @param waitingCost of a task that is left queued, for an hour: beta over alpha in equation 4.4
 * @param interruptionCost of losing a spot instance, in hours of its on-demand price
 * @param onDemandFloor the least share of each class's tasks on on-demand instances
 * @param typeCap the greatest share of each class's tasks on one type's spot instances
 */
public record CostModel(
    double waitingCost, double interruptionCost, double onDemandFloor, double typeCap)
    implements Serializable {
  void write(DataOutput out) throws IOException {
    for (double number : new double[] {waitingCost, interruptionCost, onDemandFloor, typeCap}) {
      out.writeDouble(number);
    }
  }

  static CostModel read(DataInput in) throws IOException {
    return new CostModel(in.readDouble(), in.readDouble(), in.readDouble(), in.readDouble());
  }
}
