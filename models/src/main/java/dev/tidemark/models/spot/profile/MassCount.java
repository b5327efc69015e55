package dev.tidemark.models.spot.profile;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How unequally a total is spread over its items (section 3.3.1). All are percentages.
 *
 * @param jointRatio this share of the items holds the rest of the mass: 20 for the 20/80 rule
 * @param medianDistance from the median item to the median of the mass, over the items' range
 * @param itemsForHalf the largest items that hold half the mass: N½
 * @param massOfHalf what the smaller half of the items holds: W½
 */
public record MassCount(
    double jointRatio, double medianDistance, double itemsForHalf, double massOfHalf) {
  /** Of at least one size, none negative. */
  public static MassCount of(double[] sizes) {
    double[] sorted = Arrays.stream(sizes).sorted().toArray();
    int count = sorted.length;
    double[] mass = sorted.clone();
    Arrays.parallelPrefix(mass, Double::sum);
    double total = mass[count - 1];
    int joint =
        IntStream.range(0, count)
            .filter(i -> (i + 1.0) / count + mass[i] / total >= 1 - 1e-12)
            .findFirst()
            .orElse(0);
    int half = IntStream.range(0, count).filter(i -> mass[i] > total / 2).findFirst().orElse(0);
    double range = sorted[count - 1] - sorted[0];
    return new MassCount(
        100 * (1 - (joint + 1.0) / count),
        range == 0 ? 0 : 100 * (sorted[half] - sorted[count / 2]) / range,
        100.0 * (count - half) / count,
        count < 2 ? 0 : 100 * mass[count / 2 - 1] / total);
  }
}
