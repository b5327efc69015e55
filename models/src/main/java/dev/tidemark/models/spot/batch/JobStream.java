package dev.tidemark.models.spot.batch;

import dev.tidemark.models.series.synthetic.Archetype;
import dev.tidemark.models.series.synthetic.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Synthetic batch jobs of the dissertation's three classes, each with its own rhythm. */
public final class JobStream {
  private static final double JOBS_PER_MINUTE = 0.5;

  private final List<Workload> rates = new ArrayList<>();
  private final Random random;

  public JobStream(long seed) {
    random = new Random(seed);
    JobClass.DISSERTATION.forEach(
        unused -> rates.add(new Workload(Archetype.SERVICE, random.nextLong())));
  }

  /** The jobs of the interval that follows the last one, all stamped with its start. */
  public List<BatchJob> next(long start, long length) {
    List<BatchJob> jobs = new ArrayList<>();
    for (int classIndex = 0; classIndex < rates.size(); classIndex++) {
      JobClass size = JobClass.DISSERTATION.get(classIndex);
      double expected =
          rates.get(classIndex).next(start, length) * JOBS_PER_MINUTE * length / 60_000;
      for (double used = random.nextExponential();
          used < expected;
          used += random.nextExponential()) {
        jobs.add(
            new BatchJob(
                start,
                size.cpu(),
                size.memory(),
                Math.rint(600 * Math.exp(random.nextGaussian())),
                1 + random.nextInt(8)));
      }
    }
    return jobs;
  }
}
