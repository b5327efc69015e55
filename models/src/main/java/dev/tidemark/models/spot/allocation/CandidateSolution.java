package dev.tidemark.models.spot.allocation;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A candidate solution: the spot instances that a solver has chosen so far. It is always within the
 * limits, and the rest overflows.
 */
public final class CandidateSolution {
  private final AllocationProblem problem;
  private final OnDemandFill[] overflows;
  private final int[][] most;
  private final double[] costs;
  private final int[][] counts;
  private final long[] slots;
  private final int[] free;
  private double spotCost;

  /** An empty one. */
  public CandidateSolution(AllocationProblem problem) {
    this.problem = problem;
    overflows =
        IntStream.range(0, problem.classes())
            .mapToObj(jobClass -> new OnDemandFill(problem, jobClass))
            .toArray(OnDemandFill[]::new);
    most =
        IntStream.range(0, problem.classes())
            .mapToObj(
                jobClass ->
                    IntStream.range(0, problem.types())
                        .map(type -> problem.mostSpot(jobClass, type))
                        .toArray())
            .toArray(int[][]::new);
    costs = IntStream.range(0, problem.types()).mapToDouble(problem::spotCost).toArray();
    counts = new int[problem.classes()][problem.types()];
    slots = new long[problem.classes()];
    free = problem.offers().stream().mapToInt(InstanceType::available).toArray();
  }

  public int count(int jobClass, int type) {
    return counts[jobClass][type];
  }

  /** Adds instances, or removes them, as far as the limits allow, and returns how many. */
  public int add(int jobClass, int type, long wanted) {
    int held = counts[jobClass][type];
    int change =
        (int) Math.max(-held, Math.min(wanted, Math.min(free[type], most[jobClass][type] - held)));
    counts[jobClass][type] += change;
    free[type] -= change;
    slots[jobClass] += (long) change * problem.holds(jobClass, type);
    spotCost += change * costs[type];
    return change;
  }

  /** The tasks that spot could still take; negative if there is room to spare. */
  public long shortfall(int jobClass) {
    return problem.tasks(jobClass) - problem.floor(jobClass) - slots[jobClass];
  }

  /**
   * What one spot instance saves against overflow, if it is filled; negative if it can't be used.
   */
  public double saving(int jobClass, int type) {
    return most[jobClass][type] == 0
        ? -1
        : problem.holds(jobClass, type) * overflows[jobClass].perTask() - costs[type];
  }

  double spotCost() {
    return spotCost;
  }

  double overflowCost(int jobClass) {
    return overflows[jobClass].cost(slots[jobClass]);
  }

  public double objective() {
    return spotCost + IntStream.range(0, problem.classes()).mapToDouble(this::overflowCost).sum();
  }

  /** Empties it. */
  public void clear() {
    for (int jobClass = 0; jobClass < problem.classes(); jobClass++) {
      for (int type = 0; type < problem.types(); type++) {
        add(jobClass, type, Integer.MIN_VALUE);
      }
    }
    spotCost = 0;
  }

  /**
   * Fills it with whole instances, taking first the pairs of class and type that save the greatest
   * share.
   */
  public void fillGreedily() {
    int types = problem.types();
    IntStream.range(0, problem.classes() * types)
        .boxed()
        .filter(pair -> saving(pair / types, pair % types) > 0)
        .sorted(
            Comparator.comparingDouble(
                pair ->
                    costs[pair % types]
                        / (costs[pair % types] + saving(pair / types, pair % types))))
        .forEachOrdered(
            pair ->
                add(
                    pair / types,
                    pair % types,
                    Math.max(0, shortfall(pair / types))
                        / problem.holds(pair / types, pair % types)));
  }

  public InstancePlan plan() {
    return new InstancePlan(
        problem,
        Arrays.stream(counts).map(int[]::clone).toArray(int[][]::new),
        IntStream.range(0, problem.classes())
            .mapToObj(jobClass -> overflows[jobClass].instances(slots[jobClass]))
            .toArray(int[][]::new));
  }
}
