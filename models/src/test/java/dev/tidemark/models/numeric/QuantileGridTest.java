package dev.tidemark.models.numeric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.models.storage.FloatArrays;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QuantileGridTest {
  @Test
  void sortingAgreesWithTheLibrarys() {
    Random random = new Random(1);
    for (int size = 0; size < 100; size++) {
      float[] values = new float[size];
      for (int i = 0; i < size; i++) {
        values[i] = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(20) - 10));
      }
      float[] expected = values.clone();
      Arrays.sort(expected);
      FloatSort.sort(values, size);
      assertThat(values).containsExactly(expected);
    }
  }

  @Test
  void selectingGivesTheCurveThatSortingDoes() {
    Random random = new Random(2);
    for (int trial = 0; trial < 500; trial++) {
      float[] values = new float[trial < 100 ? trial : random.nextInt(3000)];
      int kinds = 1 + random.nextInt(trial % 2 == 0 ? 5 : 5000);
      for (int i = 0; i < values.length; i++) {
        values[i] =
            random.nextInt(10) == 0
                ? Float.NaN
                : (trial % 3 == 0 ? i % kinds : random.nextInt(kinds)) - kinds / 3f;
      }
      float[] curve = QuantileGrid.ofKnown(values);

      assertThat(Arrays.toString(curve))
          .isEqualTo(Arrays.toString(QuantileGrid.of(values, FloatArrays.compact(values))));
    }
  }

  @Test
  void aNormalDistributionIsExactBetweenAndBeyondTheKnots() {
    float[] curve = new float[QuantileGrid.KNOTS];
    for (int knot = 0; knot < curve.length; knot++) {
      curve[knot] = (float) (10 + 2 * QuantileGrid.probitOfKnot(knot));
    }
    assertThat(QuantileGrid.at(curve, QuantileGrid.probit(0.975)))
        .isCloseTo(10 + 2 * 1.959964, within(1e-4));
    assertThat(QuantileGrid.at(curve, QuantileGrid.probit(0.001)))
        .isCloseTo(10 - 2 * 3.090232, within(1e-4));
    assertThat(QuantileGrid.at(curve, QuantileGrid.probit(0.9999)))
        .isCloseTo(10 + 2 * 3.719016, within(1e-4));
  }

  @Test
  void theFastExponentialIsRightToFourDigits() {
    for (float x = -80; x < 80; x += 0.0137f) {
      assertThat(FastExp.of(x) / Math.exp(x)).isCloseTo(1, within(2e-4));
    }
  }

  @Test
  void aShortfallCostsTheLevelAndAnExcessTheRest() {
    assertThat(QuantileGrid.pinball(0.9, 10, 12)).isCloseTo(1.8, within(1e-12));
    assertThat(QuantileGrid.pinball(0.9, 10, 8)).isCloseTo(0.2, within(1e-12));
  }
}
