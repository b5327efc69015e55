package dev.tidemark.cli.backtest.replay;

import dev.tidemark.models.spot.allocation.Allocation;
import dev.tidemark.models.spot.allocation.AllocationProblem;
import dev.tidemark.models.spot.allocation.ClassDemand;
import dev.tidemark.models.spot.allocation.InstancePlan;
import dev.tidemark.models.spot.allocation.Solver;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.ClassWindowStats;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The provisioning baselines of a backtest, replayed on the jobs that really came. */
public enum ProvisioningBaseline {
  TIDEMARK("Tidemark"),
  ON_DEMAND("all on demand"),
  LAST_WINDOW("last window's arrivals"),
  FORESIGHT("perfect foresight");

  private final String title;

  /** How a way fared over the windows after the warm-up. */
  public record Outcome(double cost, double meanWaitSeconds, double spotShare) {}

  ProvisioningBaseline(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Replays the jobs. Until the first plan, every task starts at once. A task that outlasts its
   * slot keeps it, and is paid for at its class's mean price.
   *
   * @param allocations one for each window, in order
   * @param jobs by class, in the order of the allocations' demands; each in order of time
   */
  public Outcome replay(List<Allocation> allocations, List<List<BatchJob>> jobs, Solver solver) {
    List<QueueSimulator> queues = jobs.stream().map(QueueSimulator::new).toList();
    List<QueueSimulator> unlimited = jobs.stream().map(QueueSimulator::new).toList();
    long now = allocations.get(0).time() + BatchJob.WINDOW;
    long first = now;
    Stream.concat(queues.stream(), unlimited.stream())
        .forEach(queue -> queue.run(0, first, Long.MAX_VALUE));
    double cost = 0;
    double waited = 0;
    double tasks = 0;
    double spot = 0;
    double slots = 0;
    for (Allocation allocation : allocations) {
      long from = allocation.time() + BatchJob.WINDOW;
      now = from + BatchJob.WINDOW;
      InstancePlan plan =
          plan(
              allocation.plan(),
              classIndex ->
                  unlimited
                      .get(classIndex)
                      .run(from, from + BatchJob.WINDOW, Long.MAX_VALUE)
                      .peak(),
              solver);
      for (int classIndex = 0; classIndex < queues.size(); classIndex++) {
        QueueSimulator.Shift shift = queues.get(classIndex).run(from, now, plan.slots(classIndex));
        if (!allocation.warmingUp()) {
          cost +=
              plan.hourlyCost(classIndex)
                  * Math.max(1, (double) shift.peak() / Math.max(1, plan.slots(classIndex)))
                  * BatchJob.WINDOW
                  / 3_600_000;
          waited += shift.waitSeconds();
          tasks += (double) shift.started();
          spot += (double) plan.spotSlots(classIndex);
          slots += (double) plan.slots(classIndex);
        }
      }
    }
    for (QueueSimulator queue : queues) {
      waited += queue.queuedAt(now).waitSeconds();
      tasks += (double) queue.queuedAt(now).started();
    }
    return new Outcome(cost, waited / tasks, spot / slots);
  }

  private InstancePlan plan(InstancePlan ours, IntToLongFunction truePeak, Solver solver) {
    AllocationProblem problem = ours.problem();
    IntFunction<ClassDemand> demand =
        classIndex -> {
          ClassDemand asked = problem.demands().get(classIndex);
          ClassWindowStats stats = asked.stats();
          return switch (this) {
            case LAST_WINDOW ->
                new ClassDemand(
                    stats, (double) stats.arrived(), (double) stats.arrived(), asked.backlog());
            case FORESIGHT ->
                new ClassDemand(
                    new ClassWindowStats(
                        stats.jobClass(), 0, truePeak.applyAsLong(classIndex), 0, 0),
                    0,
                    0,
                    0);
            default -> asked;
          };
        };
    return this == TIDEMARK
        ? ours
        : solver.solve(
            new AllocationProblem(
                IntStream.range(0, problem.classes()).mapToObj(demand).toList(),
                problem.offers().stream()
                    .map(offer -> this == ON_DEMAND ? offer.with(Double.NaN, 0, Double.NaN) : offer)
                    .toList(),
                problem.costModel()));
  }
}
