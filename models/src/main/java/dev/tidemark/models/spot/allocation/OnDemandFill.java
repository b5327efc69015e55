package dev.tidemark.models.spot.allocation;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The cheapest on-demand instances for the tasks of one class that spot instances leave over. It is
 * exact, by dynamic programming.
 */
final class OnDemandFill {
  /** Beyond this many tasks, the rest go on the type that is cheapest for each. */
  private static final int LARGEST_TABLE = 4096;

  private final AllocationProblem problem;
  private final int jobClass;
  private final int floor;
  private final int bulk;
  private final int bulkHolds;
  private final double bulkPrice;

  /**
   * For each number of tasks: the least price of room for them, and the type that is added last.
   */
  private final double[] prices;

  private final int[] lastTypes;

  OnDemandFill(AllocationProblem problem, int jobClass) {
    this.problem = problem;
    this.jobClass = jobClass;
    floor = problem.floor(jobClass);
    int[] types =
        IntStream.range(0, problem.types())
            .filter(type -> problem.holds(jobClass, type) > 0)
            .toArray();
    bulk =
        Arrays.stream(types)
            .boxed()
            .min(Comparator.comparingDouble(type -> price(type) / problem.holds(jobClass, type)))
            .orElse(-1);
    bulkHolds = bulk < 0 ? 1 : problem.holds(jobClass, bulk);
    bulkPrice = bulk < 0 ? Double.POSITIVE_INFINITY : price(bulk);
    int widest = Arrays.stream(types).map(type -> problem.holds(jobClass, type)).max().orElse(0);
    // In an optimal fill, the other types have fewer instances than one of the bulk type holds
    // tasks.
    int size =
        Math.min(
            problem.tasks(jobClass),
            Math.max(bulkHolds, Math.min(LARGEST_TABLE, bulkHolds * widest)));
    prices = new double[size + 1];
    lastTypes = new int[size + 1];
    for (int tasks = 1; tasks <= size; tasks++) {
      prices[tasks] = Double.POSITIVE_INFINITY;
      for (int type : types) {
        double total = price(type) + prices[Math.max(0, tasks - problem.holds(jobClass, type))];
        if (total < prices[tasks]) {
          prices[tasks] = total;
          lastTypes[tasks] = type;
        }
      }
    }
  }

  private double price(int type) {
    return problem.offers().get(type).onDemandPrice();
  }

  /** What one more task costs, among many. */
  double perTask() {
    return Math.min(problem.costModel().waitingCost(), bulkPrice / bulkHolds);
  }

  /**
   * The cost of the tasks that so many spot slots leave: on demand or, where that is dearer,
   * queued.
   */
  double cost(long spotSlots) {
    int left = left(spotSlots);
    return cost(left, served(left));
  }

  private int left(long spotSlots) {
    return (int) Math.max(floor, problem.tasks(jobClass) - spotSlots);
  }

  private double cost(int left, int served) {
    int instances = bulkInstances(served);
    return (instances == 0 ? 0 : instances * bulkPrice)
        + prices[Math.max(0, served - instances * bulkHolds)]
        + (left - served) * problem.costModel().waitingCost();
  }

  private int bulkInstances(int tasks) {
    return Math.max(0, tasks - prices.length + bulkHolds) / bulkHolds;
  }

  /** Queueing pays either for all but the floor, or for too few tasks to fill an instance. */
  private int served(int left) {
    double waiting = problem.costModel().waitingCost();
    if (bulk < 0) {
      return 0;
    }
    boolean queueIsCheaper = waiting * bulkHolds < bulkPrice;
    int from =
        queueIsCheaper
            ? floor
            : Math.max(floor, left - (int) Math.min(prices.length, cost(left, left) / waiting));
    int to = queueIsCheaper ? Math.min(left, floor + prices.length) : left;
    from = queueIsCheaper || waiting < bulkPrice ? from : left;
    int best = to;
    for (int served = from; served < to; served++) {
      best = cost(left, served) < cost(left, best) ? served : best;
    }
    return best;
  }

  /** The instances that {@link #cost} pays for, by type. */
  int[] instances(long spotSlots) {
    int[] counts = new int[problem.types()];
    int tasks = served(left(spotSlots));
    if (tasks > 0) {
      counts[bulk] = bulkInstances(tasks);
      for (tasks -= counts[bulk] * bulkHolds;
          tasks > 0;
          tasks -= problem.holds(jobClass, lastTypes[tasks])) {
        counts[lastTypes[tasks]]++;
      }
    }
    return counts;
  }
}
