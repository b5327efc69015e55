package dev.tidemark.models.capacity;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.series.ContainerUse;
import dev.tidemark.models.series.Owner;
import dev.tidemark.models.series.Reading;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Why a resource doesn't decide its pool's size. A pool gets no decisions if none does. */
public record NoDecision(Cause cause, String reason) {
  /** From the most telling to the least. */
  public enum Cause {
    NO_REPLICAS,
    NO_REQUEST,
    NO_UNIT_SIZE,
    NOT_SCALED_ON
  }

  /** Empty if the resource of this pool's reading may decide. */
  public static Optional<NoDecision> of(Reading pool, ScalingPolicy policy) {
    Owner owner = pool.metadata().status().owner();
    String resource = pool.series().resource();
    if (owner != null && !owner.hasReplicas()) {
      return because(Cause.NO_REPLICAS, "a " + owner.kind() + " has no replicas to set");
    }
    if (!policy.scalesOn(pool)) {
      return because(Cause.NOT_SCALED_ON, resource + " isn't among capacity.scale-on");
    }
    if (policy.unit().sizeOf(resource) > 0) {
      return Optional.empty();
    }
    Map<Boolean, List<ContainerUse>> byHasRequest =
        Constraint.containersOf(pool).stream()
            .collect(Collectors.partitioningBy(container -> container.request() > 0));
    List<ContainerUse> sized = requireNonNull(byHasRequest.get(true));
    List<ContainerUse> unsized = requireNonNull(byHasRequest.get(false));
    if (sized.isEmpty()) {
      return because(
          Cause.NO_UNIT_SIZE,
          "the size of a unit is unknown; "
              + (owner == null
                  ? "give the samples a capacity"
                  : "send the pods' " + resource + " requests")
              + ", or set capacity.unit");
    }
    if (peakOf(unsized) > peakOf(sized)) {
      return because(
          Cause.NO_REQUEST,
          "the container "
              + Collections.max(unsized, Comparator.comparingDouble(ContainerUse::peak)).name()
              + " does most of the work and has no "
              + resource
              + " request; give it one, or set capacity.unit");
    }
    return Optional.empty();
  }

  private static double peakOf(List<ContainerUse> containers) {
    return containers.stream().mapToDouble(ContainerUse::peak).sum();
  }

  private static Optional<NoDecision> because(Cause cause, String reason) {
    return Optional.of(new NoDecision(cause, reason));
  }
}
