package dev.tidemark.models.capacity;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * What a pool really had in a step.
 *
 * @param running its units, starting ones included; NaN if its members' size is unknown
 * @param serving those that took traffic
 * @param overhead the share of a unit that a member uses by existing
 * @param cores what a unit of pods requests; 0 for other members
 * @param unitSize what a unit supplies of the resource that limits the pool
 */
public record Footprint(
    double running, double serving, double overhead, double cores, double bytes, double unitSize) {
  public static final Footprint UNKNOWN =
      new Footprint(Double.NaN, Double.NaN, 0, 0, 0, Double.NaN);

  /**
   * A counter gives no value at a pod's first scrape, so the resource that has seen most members
   * counts.
   */
  static Footprint of(List<Constraint> all, Constraint busiest, double overhead, double unitSize) {
    double members =
        all.stream()
            .filter(Constraint::hasCountableMembers)
            .mapToDouble(constraint -> constraint.reading().utilization().running())
            .max()
            .orElse(Double.NaN);
    double unitsPerMember = busiest.unitsPerMember();
    return new Footprint(
        members * unitsPerMember,
        busiest.hasCountableMembers() ? busiest.servingUnits() : members,
        overhead,
        requested(all, "cpu") / unitsPerMember,
        requested(all, "memory") / unitsPerMember,
        unitSize);
  }

  private static double requested(List<Constraint> all, String resource) {
    return all.stream()
        .filter(
            constraint ->
                constraint.resource().equals(resource)
                    && constraint.reading().metadata().status().owner() != null)
        .mapToDouble(constraint -> constraint.size() * constraint.unitsPerMember())
        .sum();
  }

  /** For a step in which no member reported. */
  Footprint unobserved() {
    return new Footprint(Double.NaN, Double.NaN, overhead, cores, bytes, unitSize);
  }

  void write(DataOutput out) throws IOException {
    for (double number : new double[] {running, serving, overhead, cores, bytes, unitSize}) {
      out.writeDouble(number);
    }
  }

  static Footprint read(DataInput in) throws IOException {
    return new Footprint(
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble());
  }
}
