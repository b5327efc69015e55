package dev.tidemark.models.capacity;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A decision's demand and spare capacity, by resource. */
final class UsageReport {
  /**
   * A decision names only so many resources, the busiest, so that it always fits a Kafka record.
   */
  private static final int RESOURCES = 64;

  private UsageReport() {}

  static List<Decision.Usage> of(
      List<Constraint> all,
      List<ResourceRequirement> needs,
      boolean canLend,
      ScalingPolicy policy) {
    Map<String, Double> peaks =
        needs.stream()
            .collect(
                Collectors.toMap(need -> need.constraint().resource(), ResourceRequirement::peak));
    Map<String, Decision.Usage> busiest = new TreeMap<>();
    for (Constraint constraint :
        all.stream().sorted(Comparator.comparingDouble(Constraint::load).reversed()).toList()) {
      if (busiest.size() < RESOURCES) {
        double demand = constraint.reading().value();
        double spare =
            constraint.present()
                - peaks.getOrDefault(constraint.resource(), demand) * policy.headroom();
        busiest.putIfAbsent(
            constraint.resource(),
            new Decision.Usage(constraint.resource(), demand, canLend ? Math.max(0, spare) : 0));
      }
    }
    return List.copyOf(busiest.values());
  }
}
