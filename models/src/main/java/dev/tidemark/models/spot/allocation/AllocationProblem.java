package dev.tidemark.models.spot.allocation;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The allocation problem of one window. Classes and types are numbered as in its lists. */
public final class AllocationProblem {
  private final List<ClassDemand> demands;
  private final List<InstanceType> offers;
  private final CostModel costModel;
  private final int[][] holds;
  private final int[] tasks;

  public AllocationProblem(
      List<ClassDemand> demands, List<InstanceType> offers, CostModel costModel) {
    this.demands = demands;
    this.offers = offers;
    this.costModel = costModel;
    holds =
        demands.stream()
            .map(
                demand ->
                    offers.stream()
                        .mapToInt(
                            offer ->
                                offer.holds(demand.jobClass().cpu(), demand.jobClass().memory()))
                        .toArray())
            .toArray(int[][]::new);
    tasks = demands.stream().mapToInt(ClassDemand::tasks).toArray();
  }

  public List<ClassDemand> demands() {
    return demands;
  }

  public List<InstanceType> offers() {
    return offers;
  }

  public CostModel costModel() {
    return costModel;
  }

  public int classes() {
    return tasks.length;
  }

  public int types() {
    return offers.size();
  }

  public int tasks(int jobClass) {
    return tasks[jobClass];
  }

  /** How many of a class's tasks one instance holds. */
  public int holds(int jobClass, int type) {
    return holds[jobClass][type];
  }

  /** Whether any type holds a task of the class. */
  public boolean fits(int jobClass) {
    return Arrays.stream(holds[jobClass]).anyMatch(count -> count > 0);
  }

  /** The least room that a class must have on on-demand instances. */
  public int floor(int jobClass) {
    return fits(jobClass) ? (int) Math.ceil(costModel.onDemandFloor() * tasks[jobClass] - 1e-9) : 0;
  }

  /** The most spot instances of a type that a class may take, were it alone. */
  public int mostSpot(int jobClass, int type) {
    int each = holds[jobClass][type];
    if (each == 0) {
      return 0;
    }
    double instances = (double) tasks[jobClass] / each;
    return (int)
        Math.min(
            offers.get(type).available(),
            costModel.typeCap() < 1
                ? costModel.typeCap() * instances + 1e-9
                : Math.ceil(instances));
  }

  /** A spot instance's price, with the expected cost of its interruption. */
  public double spotCost(int type) {
    InstanceType offer = offers.get(type);
    return offer.spotPrice()
        + offer.interruptionRate() * costModel.interruptionCost() * offer.onDemandPrice();
  }

  void write(DataOutput out) throws IOException {
    Codecs.write(out, demands, ClassDemand::write);
    Codecs.write(out, offers, InstanceType::write);
    costModel.write(out);
  }

  static AllocationProblem read(DataInput in) throws IOException {
    return new AllocationProblem(
        Codecs.read(in, ClassDemand::read),
        Codecs.read(in, InstanceType::read),
        CostModel.read(in));
  }
}
