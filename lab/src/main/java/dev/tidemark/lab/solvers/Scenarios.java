package dev.tidemark.lab.solvers;

import dev.tidemark.job.settings.CatalogueFile;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.spot.allocation.AllocationProblem;
import dev.tidemark.models.spot.allocation.ClassDemand;
import dev.tidemark.models.spot.allocation.CostModel;
import dev.tidemark.models.spot.allocation.InstanceType;
import dev.tidemark.models.spot.batch.JobClass;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded allocation problems in which spot is scarce, so that classes compete for it. */
public final class Scenarios {
  private Scenarios() {}

  public static AllocationProblem random(
      int classes, int types, int mostTasks, CostModel costModel, long seed) {
    Random random = new Random(Hashes.mix(seed));
    List<ClassDemand> demands =
        IntStream.range(0, classes)
            .mapToObj(
                classIndex ->
                    CatalogueFile.demand(
                        new JobClass(
                            "class-" + classIndex,
                            0.5 * (1 + random.nextInt(8)),
                            0.5 * (1 + random.nextInt(24))),
                        1 + random.nextInt(mostTasks),
                        0,
                        0))
            .toList();
    double cores =
        demands.stream().mapToDouble(demand -> demand.tasks() * demand.jobClass().cpu()).sum();
    List<InstanceType> offers =
        IntStream.range(0, types)
            .mapToObj(
                type -> {
                  int cpu = 2 << random.nextInt(4);
                  int memory = cpu * (2 << random.nextInt(3));
                  double price =
                      (0.034 * cpu + 0.0036 * memory) * (0.9 + 0.3 * random.nextDouble());
                  return new InstanceType(
                      "type-" + type,
                      cpu,
                      memory,
                      price,
                      price * (0.2 + 0.4 * random.nextDouble()),
                      (int) (3 * random.nextDouble() * cores / types / cpu + random.nextDouble()),
                      0.05 * random.nextDouble(),
                      "");
                })
            .toList();
    return new AllocationProblem(demands, offers, costModel);
  }
}
