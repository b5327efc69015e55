package dev.tidemark.lab.dezhabad;

import dev.tidemark.lab.compare.BenchmarkModel;
import dev.tidemark.lab.compare.Split;
import dev.tidemark.lab.compare.Target;
import dev.tidemark.models.numeric.QuantileGrid;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;

/** Ordinary least squares, with parallel normal quantiles around the mean. */
public final class LeastSquares implements BenchmarkModel {
  /** Keeps inputs that never vary, or hardly do, from getting wild weights. */
  private static final double RIDGE = 1e-3;

  @Override
  public List<QuantileForecast> run(Split split) {
    double[] weights =
        solve(
            split.train().stream().map(LeastSquares::row).toArray(double[][]::new),
            split.train().stream().mapToDouble(Target::change).toArray());
    ToDoubleFunction<Target> mean = target -> MathArrays.linearCombination(weights, row(target));
    double deviation =
        Math.sqrt(
            StatUtils.variance(
                split.train().stream()
                    .mapToDouble(target -> target.change() - mean.applyAsDouble(target))
                    .toArray()));
    double[] probits =
        Arrays.stream(QuantileForecast.levels(split)).map(QuantileGrid::probit).toArray();
    return split.test().stream()
        .map(
            target -> {
              double centre = mean.applyAsDouble(target);
              return QuantileForecast.ofChanges(
                  target, level -> centre + deviation * probits[level], probits.length - 1);
            })
        .toList();
  }

  private static double[] row(Target target) {
    float[] inputs = target.inputs();
    return IntStream.rangeClosed(0, inputs.length)
        .mapToDouble(i -> i < inputs.length ? inputs[i] : 1)
        .toArray();
  }

  /** The weights that fit the rows to the values. */
  public static double[] solve(double[][] rows, double[] values) {
    RealMatrix matrix = MatrixUtils.createRealMatrix(rows);
    RealMatrix normal =
        matrix
            .transposeMultiply(matrix)
            .add(
                MatrixUtils.createRealIdentityMatrix(rows[0].length)
                    .scalarMultiply(RIDGE * rows.length));
    return new LUDecomposition(normal)
        .getSolver()
        .solve(matrix.preMultiply(MatrixUtils.createRealVector(values)))
        .toArray();
  }
}
