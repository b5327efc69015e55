package dev.tidemark.models.spot.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.JobClass;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkloadProfileTest {
  private final Random random = new Random(1);

  @Test
  void massCountMatchesAWorkedExample() {
    // Eight items hold 20 of 100, and two hold 80.
    MassCount found = MassCount.of(new double[] {2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 20, 60});
    assertThat(
            new double[] {
              found.jointRatio(), found.medianDistance(), found.itemsForHalf(), found.massOfHalf()
            })
        .containsExactly(new double[] {20, 100, 10, 12.5}, within(1e-9));
  }

  @Test
  void theFitFindsTheDistributionAndItsThirds() {
    double[] laplace =
        DoubleStream.generate(
                () -> 0.3 * Math.exp(random.nextExponential() / 5 - random.nextExponential() / 3))
            .limit(20_000)
            .sorted()
            .toArray();
    DistributionFit best = DistributionFit.all(laplace).get(0);
    assertThat(best.name()).isEqualTo("log-Laplace");
    assertThat(best.r2()).isGreaterThan(0.99);
    assertThat(best.lowBound()).isCloseTo(laplace[6667], withinPercentage(2));
    assertThat(best.highBound()).isCloseTo(laplace[13_333], withinPercentage(2));
    assertThat(
            DistributionFit.all(
                    DoubleStream.generate(() -> Math.exp(random.nextGaussian() / 2) / 5)
                        .limit(20_000)
                        .toArray())
                .get(0)
                .name())
        .isEqualTo("log-normal");
  }

  @Test
  void wardMergesWhatAddsLeastVariance() {
    double[] points = {0, 1, 2, 10, 11, 30};
    assertThat(new WardClustering(points.length, (a, b) -> Math.abs(points[a] - points[b])).cut(3))
        .containsExactly(new int[] {0, 1, 2}, new int[] {3, 4}, new int[] {5});
  }

  @Test
  void plantedClassesAreFound() {
    List<BatchJob> jobs =
        IntStream.range(0, 900)
            .mapToObj(
                i -> {
                  JobClass size = JobClass.DISSERTATION.get(i % 3);
                  return new BatchJob(
                      i * 60_000L,
                      size.cpu() * (1 + 0.05 * random.nextGaussian()),
                      size.memory() * (1 + 0.05 * random.nextGaussian()),
                      100 * random.nextExponential(),
                      1);
                })
            .toList();
    assertThat(JobClassClustering.of(jobs, 1).classes())
        .hasSize(3)
        .allSatisfy(
            found -> {
              JobClass planted =
                  JobClass.nearest(JobClass.DISSERTATION, found.cpu(), found.memory());
              assertThat(found.name()).isEqualTo(planted.name());
              assertThat(found.cpu()).isCloseTo(planted.cpu(), withinPercentage(2));
            });
  }

  @Test
  void constraintsKeepDemandAlikeWithinClusters() {
    List<BatchJob> jobs =
        IntStream.range(0, 900)
            .mapToObj(
                i ->
                    new BatchJob(
                        i * 60_000L,
                        random.nextDouble(),
                        random.nextDouble(),
                        random.nextDouble(),
                        1))
            .toList();
    WorkloadProfile profile = WorkloadProfile.of(jobs, 1).orElseThrow();
    assertThat(profile.constrainedVariance()).isLessThan(0.6 * profile.plainVariance());
    assertThat(profile.bands().stream().flatMapToInt(band -> Arrays.stream(band.arrivals())).sum())
        .isEqualTo(900 - profile.outliers());
  }
}
