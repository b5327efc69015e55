package dev.tidemark.models.numeric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KernelsTest {
  private final Kernels plain = new PlainKernels();
  private final Kernels vector = FastestKernels.KERNELS;
  private final Random random = new Random(1);

  @Test
  void theVectorKernelsAreChosenWhereTheModuleIs() {
    assertThat(FastestKernels.areVectorKernels()).isTrue();
  }

  @Test
  void productsOfAnyShapeAreRightAndHaveTheSameBits() {
    for (int trial = 0; trial < 200; trial++) {
      int height = 1 + random.nextInt(20);
      int depth = 1 + random.nextInt(20);
      int width = 1 + random.nextInt(100);
      float[][] start = matrix(height, width, 0);
      float[][] weights = matrix(height, depth, 0.3);
      float[][] rows = matrix(depth, width, 0);
      float[][] expected = copy(start);
      plain.addProduct(expected, weights, rows);

      int i = random.nextInt(height);
      int column = random.nextInt(width);
      double product =
          IntStream.range(0, depth).mapToDouble(k -> weights[i][k] * rows[k][column]).sum();
      assertThat((double) expected[i][column]).isCloseTo(start[i][column] + product, within(1e-4));
      for (Kernels kernels : new Kernels[] {plain, vector}) {
        float[][] sums = copy(start);
        kernels.addProduct(sums, weights, rows);
        assertThat(sums).isDeepEqualTo(expected);
        sums = copy(start);
        kernels.addTransposedProduct(sums, Transpose.of(weights, depth), rows);
        assertThat(sums).isDeepEqualTo(expected);
      }
    }
  }

  @Test
  void distancesAndTheirKeysHaveTheSameBits() {
    int length = 4 * Kernels.GROUP;
    int[] tags = IntStream.range(0, length).toArray();
    for (int probes = 0; probes < 10; probes++) {
      float[] values = matrix(1, length + 20, 0.1)[0];
      values[random.nextInt(length)] = Float.NaN;
      int[] offsets = random.ints(probes, 0, 21).toArray();
      float[] targets = matrix(1, probes, 0)[0];
      int from = Kernels.GROUP * random.nextInt(4);
      float[][] sums = new float[2][length];
      int[][] keys = new int[2][length];
      for (int i = 0; i < 2; i++) {
        Kernels kernels = i == 0 ? plain : vector;
        kernels.addDistances(values, offsets, targets, from, sums[i], new float[length]);
        kernels.makeKeys(sums[i], 0.3f, from, tags, keys[i]);
        assertThat(kernels.smallest(keys[i], from))
            .isEqualTo(Arrays.stream(keys[i], from, from + Kernels.GROUP).min().orElseThrow());
      }
      assertThat(Arrays.equals(sums[1], sums[0])).isTrue();
      assertThat(keys[1]).isEqualTo(keys[0]);
    }
  }

  private float[][] matrix(int height, int width, double zeros) {
    float[][] rows = new float[height][width];
    for (float[] row : rows) {
      for (int i = 0; i < width; i++) {
        row[i] = random.nextDouble() < zeros ? 0 : (float) random.nextGaussian();
      }
    }
    return rows;
  }

  private static float[][] copy(float[][] rows) {
    return Arrays.stream(rows).map(float[]::clone).toArray(float[][]::new);
  }
}
