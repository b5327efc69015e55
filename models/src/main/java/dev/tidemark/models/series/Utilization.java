package dev.tidemark.models.series;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * How a member's or a pool's value came about.
 *
 * @param serving a pool's members that take traffic, each by its share of the step
 * @param running all of them, likewise
 * @param mixesClusters whether a pool's members are in several clusters
 */
public record Utilization(
    Condition condition,
    List<ContainerUse> containers,
    double serving,
    double running,
    boolean mixesClusters) {
  public static final Utilization UNKNOWN = ofMember(Condition.NORMAL, List.of());

  private static final double AT_LIMIT = 0.98;

  public static Utilization ofMember(Condition condition, List<ContainerUse> containers) {
    return new Utilization(condition, containers, 0, 0, false);
  }

  /** False if the limit is NaN. */
  public static boolean isAtLimit(double use, double limit) {
    return limit > 0 && use >= AT_LIMIT * limit;
  }

  /** The names are stored. */
  public enum Condition {
    NORMAL,
    /** Use has touched the limit, which may be by chance. */
    AT_LIMIT,
    /** The limit holds use down, so the value is only a lower bound of demand. */
    SATURATED,
    /** Demand has fallen far below the usual, and is expected back. */
    COLLAPSED
  }

  void write(DataOutput out) throws IOException {
    out.writeBoolean(equals(UNKNOWN));
    if (!equals(UNKNOWN)) {
      out.writeUTF(condition.name());
      Codecs.write(out, containers, ContainerUse::write);
      out.writeDouble(serving);
      out.writeDouble(running);
      out.writeBoolean(mixesClusters);
    }
  }

  static Utilization read(DataInput in) throws IOException {
    return in.readBoolean()
        ? UNKNOWN
        : new Utilization(
            Condition.valueOf(in.readUTF()),
            Codecs.read(in, ContainerUse::read),
            in.readDouble(),
            in.readDouble(),
            in.readBoolean());
  }
}
