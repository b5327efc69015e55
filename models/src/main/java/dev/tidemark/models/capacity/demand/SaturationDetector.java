package dev.tidemark.models.capacity.demand;

import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Utilization;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Tells when most of a pool's members can't use more, so that their sum hides demand. */
final class SaturationDetector {
  /** Without throttling to confirm it, use must stay at the limit for this long. */
  private static final long PERSISTENCE = Duration.ofMinutes(2).toMillis();

  private static final double ABOVE_CAPACITY = 1.02;

  /**
   * Capacity is a limit for a host, but not for a pod. It counts as one until a member is seen
   * above it.
   */
  private boolean exceedsCapacity;

  private long atLimitFor;

  /** Takes a step's readings of the members that serve, and returns whether they are saturated. */
  boolean observe(List<Reading> serving) {
    exceedsCapacity |=
        serving.stream()
            .anyMatch(member -> member.value() > ABOVE_CAPACITY * member.metadata().capacity());
    atLimitFor = isMajority(serving, this::isAtLimit) ? atLimitFor + serving.get(0).length() : 0;
    return atLimitFor >= PERSISTENCE
        || isMajority(
            serving, member -> member.utilization().condition() == Utilization.Condition.SATURATED);
  }

  private boolean isAtLimit(Reading member) {
    double limit = member.metadata().status().limit();
    // Full memory or a full disk says nothing of waiting work.
    if (Double.isNaN(limit)
        && !exceedsCapacity
        && member.series().resource().toLowerCase(Locale.ROOT).contains("cpu")) {
      limit = member.metadata().capacity();
    }
    boolean judgedByContainer =
        !member.utilization().containers().isEmpty() && member.metadata().status().limit() > 0;
    return member.utilization().condition() != Utilization.Condition.NORMAL
        || (!judgedByContainer && Utilization.isAtLimit(member.value(), limit));
  }

  private static boolean isMajority(List<Reading> members, Predicate<Reading> test) {
    return 2 * members.stream().filter(test).count() > members.size();
  }

  void write(DataOutput out) throws IOException {
    out.writeBoolean(exceedsCapacity);
    out.writeLong(atLimitFor);
  }

  static SaturationDetector read(DataInput in) throws IOException {
    SaturationDetector detector = new SaturationDetector();
    detector.exceedsCapacity = in.readBoolean();
    detector.atLimitFor = in.readLong();
    return detector;
  }
}
