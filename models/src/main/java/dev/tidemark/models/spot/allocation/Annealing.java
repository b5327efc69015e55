package dev.tidemark.models.spot.allocation;

import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Simulated annealing over the spot counts, from a greedy start. It is seeded, and takes a fixed
 * number of moves.
 */
public final class Annealing implements Solver {
  private static final int LEAST_MOVES = 10_000;
  private static final int MOVES_PER_PAIR = 300;
  private static final int MOST_MOVES = 1_500_000;

  /** In mean prices of a spot instance. */
  private static final double FIRST_TEMPERATURE = 0.3;

  private static final double LAST_TEMPERATURE = 0.001;
  private static final int STAGES = 100;

  @Override
  public InstancePlan solve(AllocationProblem problem) {
    CandidateSolution candidate = new CandidateSolution(problem);
    candidate.fillGreedily();
    Walk walk = new Walk(problem, candidate);
    InstancePlan best = candidate.plan();
    double least = candidate.objective();
    int moves =
        (int)
            Math.min(
                MOST_MOVES,
                LEAST_MOVES + (long) MOVES_PER_PAIR * problem.classes() * problem.types());
    double price =
        IntStream.range(0, problem.types()).mapToDouble(problem::spotCost).average().orElse(0);
    for (int stage = 0; stage <= STAGES && walk.classes.length > 0; stage++) {
      double temperature =
          stage == STAGES
              ? 0
              : price
                  * FIRST_TEMPERATURE
                  * Math.pow(LAST_TEMPERATURE / FIRST_TEMPERATURE, (double) stage / STAGES);
      for (int move = 0; move < moves / STAGES; move++) {
        walk.step(temperature);
      }
      if (candidate.objective() < least) {
        least = candidate.objective();
        best = candidate.plan();
      }
    }
    return best;
  }

  /**
   * The moves. Each changes a few counts of one or two classes, and is taken back unless it is
   * accepted.
   */
  private static final class Walk {
    private final SplittableRandom random = new SplittableRandom(1);
    private final AllocationProblem problem;
    private final CandidateSolution candidate;

    /** For each class, the types that could save it anything, cheapest for a task first. */
    private final int[][] useful;

    private final int[] classes;
    private final int[] undo = new int[3 * 8];
    private int changes;

    Walk(AllocationProblem problem, CandidateSolution candidate) {
      this.problem = problem;
      this.candidate = candidate;
      useful =
          IntStream.range(0, problem.classes())
              .mapToObj(
                  own ->
                      IntStream.range(0, problem.types())
                          .filter(type -> problem.mostSpot(own, type) > 0)
                          .boxed()
                          .sorted(
                              Comparator.comparingDouble(
                                  type -> problem.spotCost(type) / problem.holds(own, type)))
                          .mapToInt(Integer::intValue)
                          .toArray())
              .toArray(int[][]::new);
      classes =
          IntStream.range(0, problem.classes()).filter(own -> useful[own].length > 0).toArray();
    }

    void step(double temperature) {
      int first = classes[random.nextInt(classes.length)];
      int second = classes[random.nextInt(classes.length)];
      double before = cost(first, second);
      changes = 0;
      int given = held(first);
      int count = candidate.count(first, given);
      change(
          first,
          given,
          random.nextInt(8) == 0 ? 1 : -(1 + (long) (count * Math.pow(random.nextDouble(), 4))));
      if (second != first && problem.holds(second, given) > 0) {
        // The second class takes them over, and gives up others that the first may take in turn.
        change(second, given, count - candidate.count(first, given));
        int returned = held(second);
        balance(second, returned);
        balance(first, random.nextBoolean() ? returned : any(first));
      }
      for (int tries = random.nextInt(4); tries > 0; tries--) {
        balance(first, random.nextInt(3) == 0 ? held(first) : any(first));
      }
      double rise = cost(first, second) - before;
      if (rise > 0 && rise > -temperature * Math.log(random.nextDouble())) {
        for (int at = changes - 3; at >= 0; at -= 3) {
          candidate.add(undo[at], undo[at + 1], -undo[at + 2]);
        }
      }
    }

    /** Brings a class's room near its need with one type, rounding either way. */
    private void balance(int own, int type) {
      int holds = problem.holds(own, type);
      if (holds > 0) {
        change(own, type, Math.floorDiv(candidate.shortfall(own) + random.nextInt(holds), holds));
      }
    }

    private void change(int own, int type, long wanted) {
      undo[changes++] = own;
      undo[changes++] = type;
      undo[changes++] = candidate.add(own, type, wanted);
    }

    /** A type, more likely a cheap one. */
    private int any(int own) {
      double uniform = random.nextDouble();
      return useful[own][(int) (uniform * uniform * useful[own].length)];
    }

    /** A type that the class has some of, if there is one. */
    private int held(int own) {
      int[] types = useful[own];
      int from = random.nextInt(types.length);
      for (int at = from; at >= 0; at--) {
        if (candidate.count(own, types[at]) > 0) {
          return types[at];
        }
      }
      return types[from];
    }

    private double cost(int first, int second) {
      return candidate.spotCost()
          + candidate.overflowCost(first)
          + (second == first ? 0 : candidate.overflowCost(second));
    }
  }
}
