package dev.tidemark.lab.solvers;

import dev.tidemark.models.spot.allocation.AllocationProblem;
import dev.tidemark.models.spot.allocation.CandidateSolution;
import dev.tidemark.models.spot.allocation.InstancePlan;
import dev.tidemark.models.spot.allocation.Solver;
import io.jenetics.DoubleChromosome;
import io.jenetics.DoubleGene;
import io.jenetics.EliteSelector;
import io.jenetics.Genotype;
import io.jenetics.Mutator;
import io.jenetics.UniformCrossover;
import io.jenetics.engine.Engine;
import io.jenetics.engine.EvolutionResult;
import io.jenetics.util.RandomRegistry;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A genetic algorithm, by Jenetics. A gene is the priority of a pair of class and type, and pairs
 * take what their class still needs in that order, so every genotype is a feasible plan.
 */
public final class Genetic implements Solver {
  private static final int POPULATION = 50;
  private static final int GENERATIONS = 200;

  /** How far a gene can move a pair from its greedy rank. */
  private static final double SWAY = 0.3;

  @Override
  public InstancePlan solve(AllocationProblem problem) {
    CandidateSolution candidate = new CandidateSolution(problem);
    int types = problem.types();
    int[] pairs =
        IntStream.range(0, problem.classes() * types)
            .filter(pair -> candidate.saving(pair / types, pair % types) > 0)
            .toArray();
    if (pairs.length > 0) {
      Engine<DoubleGene, Double> backend =
          Engine.builder(
                  (Genotype<DoubleGene> genes) -> express(genes, pairs, problem, candidate),
                  DoubleChromosome.of(0, 1, pairs.length))
              .minimizing()
              .populationSize(POPULATION)
              .executor(Runnable::run)
              .survivorsSelector(new EliteSelector<DoubleGene, Double>())
              .alterers(new UniformCrossover<>(0.4), new Mutator<>(0.05))
              .build();
      express(
          RandomRegistry.with(
              new Random(1),
              random ->
                  backend.stream().limit(GENERATIONS).collect(EvolutionResult.toBestGenotype())),
          pairs,
          problem,
          candidate);
    }
    return candidate.plan();
  }

  private static double express(
      Genotype<DoubleGene> genotype,
      int[] pairs,
      AllocationProblem problem,
      CandidateSolution candidate) {
    double[] genes = genotype.chromosome().as(DoubleChromosome.class).toArray();
    int types = problem.types();
    double[] ranks = new double[pairs.length];
    Arrays.setAll(
        ranks,
        i -> {
          double cost = problem.spotCost(pairs[i] % types);
          return (1 + SWAY * genes[i])
              * cost
              / (cost + candidate.saving(pairs[i] / types, pairs[i] % types));
        });
    candidate.clear();
    IntStream.range(0, pairs.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> ranks[i]))
        .forEachOrdered(
            i -> {
              int classIndex = pairs[i] / types;
              int holds = problem.holds(classIndex, pairs[i] % types);
              // The gene's lower digits say whether a last, part-filled instance is taken.
              candidate.add(
                  classIndex,
                  pairs[i] % types,
                  Math.max(
                          0,
                          candidate.shortfall(classIndex) + (long) (holds * (genes[i] * 1000 % 1)))
                      / holds);
            });
    return candidate.objective();
  }
}
