package dev.tidemark.models.spot.allocation;

/** A way to choose instances. */
public interface Solver {
  /** A plan that keeps to every limit, found with a bounded amount of work. */
  InstancePlan solve(AllocationProblem problem);
}
