package dev.tidemark.lab.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.models.spot.allocation.AllocationProblem;
import dev.tidemark.models.spot.allocation.Annealing;
import dev.tidemark.models.spot.allocation.CostModel;
import dev.tidemark.models.spot.allocation.InstancePlan;
import dev.tidemark.models.spot.allocation.Solver;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SolversTest {
  private static final Solver EXACT = new BranchAndBound(Duration.ofMinutes(1));

  private static CostModel costModel(int seed) {
    return new CostModel(
        seed % 4 == 0 ? 0.06 : 100, 2, seed % 3 == 0 ? 0.3 : 0, seed % 5 == 0 ? 0.6 : 1);
  }

  @Test
  void theExactSolverEqualsBruteForceAndAnnealingComesClose() {
    for (int seed = 0; seed < 40; seed++) {
      AllocationProblem problem = Scenarios.random(2, 2, 7, costModel(seed), seed);
      double least = bruteForce(new InstancePlan(problem, new int[2][2], new int[2][2]), 0);
      assertThat(EXACT.solve(problem).objective())
          .as("seed %d", seed)
          .isCloseTo(least, within(1e-9));
      assertThat(new Annealing().solve(problem).objective())
          .as("seed %d", seed)
          .isBetween(least - 1e-9, 1.01 * least + 1e-9);
    }
  }

  @Test
  void everyPlanIsFeasible() {
    for (int seed = 0; seed < 15; seed++) {
      AllocationProblem problem =
          Scenarios.random(1 + seed % 4, 1 + seed % 7, 200, costModel(seed), seed);
      for (Solver solver :
          List.of(new BranchAndBound(Duration.ofMillis(300)), new Annealing(), new Genetic())) {
        assertThat(isFeasible(solver.solve(problem))).as("%s, seed %d", solver, seed).isTrue();
      }
    }
  }

  private static double bruteForce(InstancePlan plan, int position) {
    if (position == 8) {
      return isFeasible(plan) ? plan.objective() : Double.POSITIVE_INFINITY;
    }
    int own = position / 2 % 2;
    int holds = plan.problem().holds(own, position % 2);
    double least = Double.POSITIVE_INFINITY;
    for (int count = holds == 0 ? 0 : (plan.problem().tasks(own) + holds - 1) / holds;
        count >= 0;
        count--) {
      (position < 4 ? plan.spot() : plan.onDemand())[own][position % 2] = count;
      least = Math.min(least, bruteForce(plan, position + 1));
    }
    return least;
  }

  private static boolean isFeasible(InstancePlan plan) {
    AllocationProblem problem = plan.problem();
    boolean feasible = true;
    for (int type = 0; type < problem.types(); type++) {
      int taken = 0;
      for (int own = 0; own < problem.classes(); own++) {
        taken += plan.spot()[own][type];
        double cap = problem.costModel().typeCap();
        feasible &= plan.spot()[own][type] >= 0 && plan.onDemand()[own][type] >= 0;
        feasible &=
            cap == 1
                || plan.spot()[own][type] * problem.holds(own, type)
                    <= cap * problem.tasks(own) + 1e-9;
        feasible &=
            !problem.fits(own)
                || plan.slots(own) - plan.spotSlots(own)
                    >= problem.costModel().onDemandFloor() * problem.tasks(own) - 1e-9;
      }
      feasible &= taken <= problem.offers().get(type).available();
    }
    return feasible;
  }
}
