package dev.tidemark.lab;

import dev.tidemark.cli.commands.SettingsCommand;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.SpotOptions;
import dev.tidemark.lab.solvers.BranchAndBound;
import dev.tidemark.lab.solvers.Genetic;
import dev.tidemark.lab.solvers.Scenarios;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.spot.allocation.AllocationProblem;
import dev.tidemark.models.spot.allocation.Annealing;
import dev.tidemark.models.spot.allocation.CostModel;
import dev.tidemark.models.spot.allocation.InstancePlan;
import dev.tidemark.models.spot.allocation.Solver;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "solvers",
    description =
        "Measures the three spot solvers' time, optimality and cost as the problem grows.")
final class SolversCommand extends SettingsCommand {
  private static final int[][] SIZES = {{3, 6}, {5, 20}, {10, 50}, {15, 100}, {20, 200}};
  private static final int MOST_TASKS = 2000;

  @Option(names = "--scenarios", description = "For each size. Default: ${DEFAULT-VALUE}.")
  private int scenarios = 3;

  @Option(
      names = "--seconds",
      description = "That branch and bound gets for each. Default: ${DEFAULT-VALUE}.")
  private int seconds = 5;

  @Override
  protected void run(Settings settings, Console console) {
    CostModel costModel = SpotOptions.catalogue(settings).costModel();
    Map<String, Solver> solvers =
        new TreeMap<>(
            Map.of(
                "annealing",
                new Annealing(),
                "branch and bound",
                new BranchAndBound(Duration.ofSeconds(seconds)),
                "genetic",
                new Genetic()));
    solvers.values().forEach(solver -> solver.solve(Scenarios.random(3, 6, 100, costModel, 0)));
    Table table = new Table("solver", "classes", "types", "ms", "over the bound", "hourly cost");
    try (Progress progress = console.progress("Solving", (long) SIZES.length * solvers.size())) {
      for (int[] size : SIZES) {
        List<AllocationProblem> problems =
            IntStream.range(0, scenarios)
                .mapToObj(
                    seed -> Scenarios.random(size[0], size[1], MOST_TASKS, costModel, seed + 1))
                .toList();
        double bound = problems.stream().mapToDouble(BranchAndBound::lowerBound).sum();
        solvers.forEach(
            (name, solver) -> {
              long start = System.nanoTime();
              List<InstancePlan> plans = problems.stream().map(solver::solve).toList();
              table.add(
                  name,
                  String.valueOf(size[0]),
                  String.valueOf(size[1]),
                  Table.whole((System.nanoTime() - start) / 1e6 / scenarios),
                  String.format(
                      Locale.ROOT,
                      "%.2f%%",
                      100
                          * (plans.stream().mapToDouble(InstancePlan::objective).sum() / bound
                              - 1)),
                  DisplayFormat.number(
                      plans.stream().mapToDouble(InstancePlan::hourlyCost).sum() / scenarios));
              progress.advance();
            });
      }
    }
    table.print(console);
    console.result(
        "%nThe bound is the objective if instances could be split, so the optimum lies at or above it.");
  }
}
