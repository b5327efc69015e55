package dev.tidemark.models.series.synthetic;

import dev.tidemark.models.series.Hashes;

/** The random draws that workloads are made from. A seed gives the same draws on every Java. */
final class SeededRandom {
  private final long seed;
  private long draws;

  SeededRandom(long seed) {
    this.seed = Hashes.mix(seed);
  }

  double uniform() {
    return (Hashes.mix(seed + 0x9e3779b97f4a7c15L * draws++) >>> 11) * 0x1p-53;
  }

  double between(double low, double high) {
    return low + (high - low) * uniform();
  }

  /** Even over orders of magnitude. */
  double logBetween(double low, double high) {
    return low * Math.pow(high / low, uniform());
  }

  int below(int bound) {
    return (int) (uniform() * bound);
  }

  boolean chance(double probability) {
    return uniform() < probability;
  }

  double oneOf(double... choices) {
    return choices[below(choices.length)];
  }

  /** Zero, or with this probability a size between the bounds. */
  double maybe(double probability, double low, double high) {
    return chance(probability) ? logBetween(low, high) : 0;
  }

  double normal() {
    return Math.sqrt(2 * exponential()) * Math.cos(2 * Math.PI * uniform());
  }

  /** With a median of one. */
  double logNormal(double sigma) {
    return Math.exp(sigma * normal());
  }

  double exponential() {
    return -Math.log(1 - uniform());
  }

  int poisson(double mean) {
    int count = 0;
    for (double time = exponential(); time < mean; time += exponential()) {
      count++;
    }
    return count;
  }
}
