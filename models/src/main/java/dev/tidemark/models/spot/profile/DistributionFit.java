package dev.tidemark.models.spot.profile;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.hipparchus.analysis.solvers.UnivariateSolverUtils;
import org.hipparchus.distribution.continuous.ExponentialDistribution;
import org.hipparchus.distribution.continuous.GammaDistribution;
import org.hipparchus.distribution.continuous.LogNormalDistribution;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.distribution.continuous.WeibullDistribution;
import org.hipparchus.special.Gamma;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;

/**
 * A distribution fitted to job demands, with its goodness of fit against their histogram.
 *
 * @param densities its mean density in each bin
 * @param lowBound its quantile at a third
 * @param highBound at two thirds
 */
public record DistributionFit(
    String name, double sse, double r2, double[] densities, double lowBound, double highBound) {
  private static final int BINS = 50;

  /** The density of positive values in equal bins from 0 to their greatest. */
  public static double[] histogram(double[] values) {
    double width = width(values);
    double[] densities = new double[BINS];
    for (double value : values) {
      densities[Math.min(BINS - 1, (int) (value / width))] += 1 / (width * values.length);
    }
    return densities;
  }

  public static double width(double[] values) {
    return Arrays.stream(values).max().orElseThrow() / BINS;
  }

  /** Every candidate, best first. The values must be positive, and not all the same. */
  public static List<DistributionFit> all(double[] values) {
    double[] logs = Arrays.stream(values).map(Math::log).sorted().toArray();
    double mean = StatUtils.mean(values);
    double variance = StatUtils.variance(values);
    double logMean = StatUtils.mean(logs);
    double logDeviation = Math.sqrt(StatUtils.variance(logs));
    double shape = Math.PI / Math.sqrt(6) / logDeviation;
    Map<String, DoubleUnaryOperator> candidates =
        new TreeMap<>(
            Map.of(
                "normal", new NormalDistribution(mean, Math.sqrt(variance))::cumulativeProbability,
                "log-normal",
                    new LogNormalDistribution(logMean, logDeviation)::cumulativeProbability,
                "exponential", new ExponentialDistribution(mean)::cumulativeProbability,
                "gamma",
                    new GammaDistribution(mean * mean / variance, variance / mean)
                        ::cumulativeProbability,
                "Weibull",
                    new WeibullDistribution(shape, Math.exp(logMean + Gamma.GAMMA / shape))
                        ::cumulativeProbability,
                "log-Laplace", logLaplace(logs)));
    double[] observed = histogram(values);
    return candidates.entrySet().stream()
        .map(entry -> judge(entry.getKey(), entry.getValue(), observed, width(values)))
        .sorted(Comparator.comparingDouble(DistributionFit::sse))
        .toList();
  }

  /**
   * Equation 3.4 with its upper exponent corrected, by maximum likelihood over a grid of scales.
   */
  private static DoubleUnaryOperator logLaplace(double[] logs) {
    DoubleUnaryOperator above =
        centre ->
            Math.sqrt(
                1e-12
                    + Arrays.stream(logs)
                        .map(log -> Math.max(0, log - centre))
                        .average()
                        .orElseThrow());
    DoubleUnaryOperator below =
        centre ->
            Math.sqrt(
                1e-12
                    + Arrays.stream(logs)
                        .map(log -> Math.max(0, centre - log))
                        .average()
                        .orElseThrow());
    double centre =
        IntStream.range(2, 49)
            .mapToObj(rank -> logs[(int) ((long) logs.length * rank / 50)])
            .map(at -> Map.entry(at, above.applyAsDouble(at) + below.applyAsDouble(at)))
            .min(Map.Entry.comparingByValue())
            .orElseThrow()
            .getKey();
    double spread = above.applyAsDouble(centre) + below.applyAsDouble(centre);
    double alpha = 1 / (above.applyAsDouble(centre) * spread);
    double beta = 1 / (below.applyAsDouble(centre) * spread);
    double delta = Math.exp(centre);
    return x ->
        x < delta
            ? alpha / (alpha + beta) * Math.pow(x / delta, beta)
            : 1 - beta / (alpha + beta) * Math.pow(delta / x, alpha);
  }

  private static DistributionFit judge(
      String name, DoubleUnaryOperator distribution, double[] observed, double width) {
    double[] densities =
        IntStream.range(0, BINS)
            .mapToDouble(
                bin ->
                    (distribution.applyAsDouble((bin + 1) * width)
                            - distribution.applyAsDouble(bin * width))
                        / width)
            .toArray();
    double sse = Math.pow(MathArrays.distance(densities, observed), 2);
    return new DistributionFit(
        name,
        sse,
        1 - sse / (BINS * StatUtils.populationVariance(observed)),
        densities,
        quantile(distribution, 1 / 3.0),
        quantile(distribution, 2 / 3.0));
  }

  private static double quantile(DoubleUnaryOperator distribution, double level) {
    return distribution.applyAsDouble(0) >= level
        ? 0
        : UnivariateSolverUtils.solve(x -> distribution.applyAsDouble(x) - level, 0, 100);
  }
}
