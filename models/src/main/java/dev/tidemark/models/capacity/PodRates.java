package dev.tidemark.models.capacity;

import java.io.Serializable;

/**
 * What a pod costs and draws. Its watts are NaN unless the settings give some.
 *
 * @param corePrice of a requested core, for an hour
 */
public record PodRates(double corePrice, double gibPrice, double idleWatts, double peakWatts)
    implements Serializable {
  private static final double GIB = 1 << 30;

  /** For an hour of a core or a byte. Other resources cost nothing. */
  public double priceOf(String resource) {
    return switch (resource) {
      case "cpu" -> corePrice;
      case "memory" -> gibPrice / GIB;
      default -> 0;
    };
  }
}
