package dev.tidemark.models.spot.profile;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.spot.batch.BatchJob;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;

/**
 * A workload profile: the demand of its jobs, in three bands (sections 3.1 and 3.2).
 *
 * @param outliers jobs that were left out: those above the 99th percentile of CPU, memory or
 *     duration
 * @param demands equation 3.1, for each of the rest
 * @param fits best first
 * @param ssd by the number of constrained clusters
 * @param knee the number at which the SSD falls by the greatest share
 * @param constrainedVariance the mean variance of demand within those clusters
 * @param plainVariance the same without constraints
 * @param bands low, medium and high
 */
public record WorkloadProfile(
    int outliers,
    double[] demands,
    List<DistributionFit> fits,
    Map<Integer, Double> ssd,
    int knee,
    double constrainedVariance,
    double plainVariance,
    List<Band> bands) {
  /** Methods that take time in the square of the jobs get this many. */
  public static final int SAMPLE = 2000;

  private static final int FEWEST_CLUSTERS = 3;
  private static final int MOST_CLUSTERS = 14;

  /** A demand of 0 has no logarithm. */
  private static final double LEAST_DEMAND = 1e-3;

  private static final List<ToDoubleFunction<BatchJob>> DIMENSIONS =
      List.of(
          BatchJob::cpu,
          BatchJob::memory,
          job -> Double.isNaN(job.duration()) ? 0 : job.duration());

  /**
   * One demand profile.
   *
   * @param arrivals its jobs in each window, from the workload's first
   */
  public record Band(String name, int[] arrivals) {}

  /** Of at least one job. There is none if nearly all are alike. */
  public static Optional<WorkloadProfile> of(List<BatchJob> all, long seed) {
    double[] tops =
        DIMENSIONS.stream()
            .mapToDouble(size -> StatUtils.percentile(all.stream().mapToDouble(size).toArray(), 99))
            .toArray();
    List<BatchJob> jobs =
        all.stream()
            .filter(
                job ->
                    IntStream.range(0, tops.length)
                        .allMatch(i -> DIMENSIONS.get(i).applyAsDouble(job) <= tops[i]))
            .toList();
    List<DoubleSummaryStatistics> ranges =
        DIMENSIONS.stream()
            .map(size -> jobs.stream().mapToDouble(size).summaryStatistics())
            .toList();
    // Equation 3.2.
    List<double[]> points =
        jobs.stream()
            .map(
                job ->
                    IntStream.range(0, tops.length)
                        .mapToDouble(
                            i ->
                                (DIMENSIONS.get(i).applyAsDouble(job) - ranges.get(i).getMin())
                                    / Math.max(
                                        Double.MIN_NORMAL,
                                        ranges.get(i).getMax() - ranges.get(i).getMin()))
                        .toArray())
            .toList();
    double[] demands = points.stream().mapToDouble(WorkloadProfile::demand).toArray();
    if (jobs.size() <= MOST_CLUSTERS || StatUtils.variance(demands) < 1e-12) {
      return Optional.empty();
    }
    List<DistributionFit> fits = DistributionFit.all(demands);
    ToIntFunction<double[]> band =
        point ->
            demand(point) < fits.get(0).lowBound()
                ? 0
                : demand(point) < fits.get(0).highBound() ? 1 : 2;
    List<double[]> sample = sample(points, seed);
    int[] bands = sample.stream().mapToInt(band).toArray();
    // Equation 3.6.
    WardClustering constrained =
        new WardClustering(
            sample.size(),
            (a, b) ->
                MathArrays.distance(sample.get(a), sample.get(b)) + (bands[a] == bands[b] ? 0 : 1));
    WardClustering plain =
        new WardClustering(
            sample.size(), (a, b) -> MathArrays.distance(sample.get(a), sample.get(b)));
    NavigableMap<Integer, Double> ssd = new TreeMap<>();
    IntStream.rangeClosed(FEWEST_CLUSTERS, MOST_CLUSTERS)
        .forEach(count -> ssd.put(count, ssd(sample, constrained.cut(count))));
    int knee =
        Collections.max(
            ssd.tailMap(FEWEST_CLUSTERS, false).keySet(),
            Comparator.comparingDouble(
                count ->
                    -(requireNonNull(ssd.get(count)) + 1e-9)
                        / (requireNonNull(ssd.get(count - 1)) + 1e-9)));
    List<double[]> centres =
        constrained.cut(knee).stream().map(cluster -> centre(sample, cluster)).toList();
    int[] bandOfJob =
        points.stream()
            .mapToInt(
                point ->
                    band.applyAsInt(
                        Collections.min(
                            centres,
                            Comparator.comparingDouble(
                                centre -> MathArrays.distance(centre, point)))))
            .toArray();
    return Optional.of(
        new WorkloadProfile(
            all.size() - jobs.size(),
            demands,
            fits,
            ssd,
            knee,
            variance(sample, constrained.cut(knee)),
            variance(sample, plain.cut(knee)),
            bands(jobs, bandOfJob)));
  }

  static <T> List<T> sample(List<T> all, long seed) {
    return all.size() <= SAMPLE
        ? all
        : new Random(seed).ints(0, all.size()).distinct().limit(SAMPLE).mapToObj(all::get).toList();
  }

  private static double demand(double[] point) {
    return Math.max(LEAST_DEMAND, MathArrays.safeNorm(point));
  }

  private static double[] centre(List<double[]> points, int[] cluster) {
    return IntStream.range(0, DIMENSIONS.size())
        .mapToDouble(
            axis ->
                Arrays.stream(cluster)
                    .mapToDouble(i -> points.get(i)[axis])
                    .average()
                    .orElseThrow())
        .toArray();
  }

  private static double ssd(List<double[]> points, List<int[]> clusters) {
    return clusters.stream()
        .mapToDouble(
            cluster -> {
              double[] centre = centre(points, cluster);
              return Arrays.stream(cluster)
                  .mapToDouble(i -> Math.pow(MathArrays.distance(centre, points.get(i)), 2))
                  .sum();
            })
        .sum();
  }

  private static double variance(List<double[]> points, List<int[]> clusters) {
    return clusters.stream()
        .mapToDouble(
            cluster ->
                StatUtils.populationVariance(
                    Arrays.stream(cluster).mapToDouble(i -> demand(points.get(i))).toArray()))
        .average()
        .orElseThrow();
  }

  private static List<Band> bands(List<BatchJob> jobs, int[] bandOfJob) {
    LongSummaryStatistics windows =
        jobs.stream().mapToLong(job -> job.time() / BatchJob.WINDOW).summaryStatistics();
    List<Band> bands =
        Stream.of("low", "medium", "high")
            .map(name -> new Band(name, new int[(int) (windows.getMax() - windows.getMin() + 1)]))
            .toList();
    for (int i = 0; i < bandOfJob.length; i++) {
      bands.get(bandOfJob[i])
          .arrivals[(int) (jobs.get(i).time() / BatchJob.WINDOW - windows.getMin())]++;
    }
    return bands;
  }
}
