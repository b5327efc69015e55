package dev.tidemark.models.spot.profile;

import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.JobClass;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.hipparchus.clustering.CentroidCluster;
import org.hipparchus.clustering.DoublePoint;
import org.hipparchus.clustering.KMeansPlusPlusClusterer;
import org.hipparchus.clustering.MultiKMeansPlusPlusClusterer;
import org.hipparchus.clustering.distance.EuclideanDistance;
import org.hipparchus.random.Well19937c;
import org.hipparchus.util.MathArrays;

/**
 * Job class clustering, by k-means on the logarithms of CPU and memory, with the k that gives the
 * best silhouette.
 *
 * @param shares of the jobs, in the order of the classes
 * @param silhouettes by the number of classes
 */
public record JobClassClustering(
    List<JobClass> classes, List<Double> shares, Map<Integer, Double> silhouettes) {
  private static final int MOST = 7;

  /** Of at least one job. */
  public static JobClassClustering of(List<BatchJob> jobs, long seed) {
    List<DoublePoint> sample =
        WorkloadProfile.sample(jobs, seed).stream()
            .map(job -> new DoublePoint(new double[] {Math.log(job.cpu()), Math.log(job.memory())}))
            .toList();
    Map<Integer, Double> silhouettes = new TreeMap<>();
    List<double[]> best = List.of(sample.get(0).getPoint());
    double highest = Double.NEGATIVE_INFINITY;
    for (int count = 2; count <= Math.min(MOST, sample.stream().distinct().count()); count++) {
      List<CentroidCluster<DoublePoint>> clusters =
          new MultiKMeansPlusPlusClusterer<>(
                  new KMeansPlusPlusClusterer<DoublePoint>(
                      count, 100, new EuclideanDistance(), new Well19937c(seed)),
                  5)
              .cluster(sample);
      double silhouette = silhouette(clusters);
      silhouettes.put(count, silhouette);
      if (silhouette > highest) {
        highest = silhouette;
        best = clusters.stream().map(cluster -> cluster.getCenter().getPoint()).toList();
      }
    }
    return sized(
        jobs,
        best.stream()
            .map(centre -> new JobClass("", Math.exp(centre[0]), Math.exp(centre[1])))
            .toList(),
        silhouettes);
  }

  /** Equation 4.1, averaged. */
  private static double silhouette(List<CentroidCluster<DoublePoint>> clusters) {
    DoubleSummaryStatistics scores = new DoubleSummaryStatistics();
    for (CentroidCluster<DoublePoint> centroid : clusters) {
      int size = centroid.getPoints().size();
      for (DoublePoint point : centroid.getPoints()) {
        ToDoubleFunction<CentroidCluster<DoublePoint>> distance =
            cluster ->
                cluster.getPoints().stream()
                    .mapToDouble(other -> MathArrays.distance(point.getPoint(), other.getPoint()))
                    .average()
                    .orElse(Double.MAX_VALUE);
        double within = distance.applyAsDouble(centroid) * size / (size - 1);
        double nearest =
            clusters.stream()
                .filter(other -> !other.equals(centroid))
                .mapToDouble(distance)
                .min()
                .orElseThrow();
        scores.accept(size == 1 ? 0 : (nearest - within) / Math.max(nearest, within));
      }
    }
    return scores.getAverage();
  }

  /** A class's size is its jobs' mean, so that its slots add up to what they ask for. */
  private static JobClassClustering sized(
      List<BatchJob> jobs, List<JobClass> centres, Map<Integer, Double> silhouettes) {
    List<List<BatchJob>> groups =
        jobs.stream()
            .collect(
                Collectors.groupingBy(job -> JobClass.nearest(centres, job.cpu(), job.memory())))
            .values()
            .stream()
            .sorted(
                Comparator.comparingDouble((List<BatchJob> group) -> mean(group, BatchJob::cpu))
                    .thenComparingDouble(group -> mean(group, BatchJob::memory)))
            .toList();
    double usualCpu = mean(jobs, BatchJob::cpu);
    double usualMemory = mean(jobs, BatchJob::memory);
    Map<String, Integer> taken = new HashMap<>();
    List<JobClass> classes = new ArrayList<>();
    for (List<BatchJob> group : groups) {
      double cpu = mean(group, BatchJob::cpu);
      double memory = mean(group, BatchJob::memory);
      String name = name(cpu / usualCpu, memory / usualMemory);
      int number = taken.merge(name, 1, Integer::sum);
      classes.add(new JobClass(number == 1 ? name : name + "-" + number, cpu, memory));
    }
    return new JobClassClustering(
        classes,
        groups.stream().map(group -> (double) group.size() / jobs.size()).toList(),
        silhouettes);
  }

  private static String name(double cpu, double memory) {
    if (Math.max(cpu, memory) < 1) {
      return "low-demand";
    }
    return cpu > 1.3 * memory
        ? "cpu-intensive"
        : memory > 1.3 * cpu ? "memory-intensive" : "high-demand";
  }

  private static double mean(List<BatchJob> jobs, ToDoubleFunction<BatchJob> figure) {
    return new BigDecimal(jobs.stream().mapToDouble(figure).average().orElseThrow())
        .round(new MathContext(3))
        .doubleValue();
  }
}
