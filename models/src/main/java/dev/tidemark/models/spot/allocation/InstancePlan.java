package dev.tidemark.models.spot.allocation;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** An instance plan: whole numbers of instances, by class and type. */
public record InstancePlan(AllocationProblem problem, int[][] spot, int[][] onDemand) {
  /** How many of a class's tasks it has room for. */
  public long slots(int jobClass) {
    return slots(spot, jobClass) + slots(onDemand, jobClass);
  }

  public long spotSlots(int jobClass) {
    return slots(spot, jobClass);
  }

  private long slots(int[][] counts, int jobClass) {
    return IntStream.range(0, problem.types())
        .mapToLong(type -> (long) counts[jobClass][type] * problem.holds(jobClass, type))
        .sum();
  }

  public long queued(int jobClass) {
    return Math.max(0, problem.tasks(jobClass) - slots(jobClass));
  }

  /** What solvers minimise: equation 4.4. */
  public double objective() {
    return cost(problem::spotCost)
        + problem.costModel().waitingCost()
            * IntStream.range(0, problem.classes()).mapToLong(this::queued).sum();
  }

  public double hourlyCost() {
    return cost(type -> problem.offers().get(type).spotPrice());
  }

  /** Of the same instances. */
  public double onDemandCost() {
    return cost(type -> problem.offers().get(type).onDemandPrice());
  }

  /** The price of one class's instances. */
  public double hourlyCost(int jobClass) {
    return cost(jobClass, type -> problem.offers().get(type).spotPrice());
  }

  private double cost(IntToDoubleFunction spotPrice) {
    return IntStream.range(0, problem.classes())
        .mapToDouble(jobClass -> cost(jobClass, spotPrice))
        .sum();
  }

  private double cost(int jobClass, IntToDoubleFunction spotPrice) {
    return IntStream.range(0, problem.types())
        .mapToDouble(
            type ->
                spot[jobClass][type] * spotPrice.applyAsDouble(type)
                    + onDemand[jobClass][type] * problem.offers().get(type).onDemandPrice())
        .sum();
  }

  /** The mean over the tasks that are expected. */
  public double expectedWaitSeconds() {
    double waits = 0;
    double tasks = 0;
    for (int jobClass = 0; jobClass < problem.classes(); jobClass++) {
      ClassDemand demand = problem.demands().get(jobClass);
      waits += demand.likely() * demand.waitSeconds(slots(jobClass));
      tasks += demand.likely();
    }
    return tasks == 0 ? 0 : waits / tasks;
  }

  void write(DataOutput out) throws IOException {
    problem.write(out);
    for (int jobClass = 0; jobClass < problem.classes(); jobClass++) {
      for (int type = 0; type < problem.types(); type++) {
        out.writeInt(spot[jobClass][type]);
        out.writeInt(onDemand[jobClass][type]);
      }
    }
  }

  static InstancePlan read(DataInput in) throws IOException {
    AllocationProblem problem = AllocationProblem.read(in);
    InstancePlan plan =
        new InstancePlan(
            problem,
            new int[problem.classes()][problem.types()],
            new int[problem.classes()][problem.types()]);
    for (int jobClass = 0; jobClass < problem.classes(); jobClass++) {
      for (int type = 0; type < problem.types(); type++) {
        plan.spot[jobClass][type] = in.readInt();
        plan.onDemand[jobClass][type] = in.readInt();
      }
    }
    return plan;
  }
}
