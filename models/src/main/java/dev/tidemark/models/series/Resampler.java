package dev.tidemark.models.series;

import dev.tidemark.models.storage.Lists;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one series' raw points into readings, a step at a time. */
public final class Resampler {
  /** Collectors that subtract counters report an idle machine as, say, -7e-10. */
  private static final double ROUNDING_ERROR = 1e-8;

  // Total, so that nothing depends on the order of arrival.
  private static final Comparator<Point> ORDER =
      Comparator.comparingLong(Point::time)
          .thenComparing(Point::part)
          .thenComparingDouble(Point::value)
          .thenComparing(point -> point.traits().toString());

  /** A rate or a scaled value can pass the limit of a sample, and must still fit a float. */
  private static final double LARGEST = 1e20;

  private PartAggregator parts = new PartAggregator();
  private Traits traits = Traits.NONE;

  /**
   * As the cluster reports it. The owner that comes with a pod's use may be a guess from its name.
   */
  private @Nullable Owner owner;

  private long count;
  private long expiry = Long.MIN_VALUE;
  private double magnitude;

  /**
   * Closes a step. It has no reading if its points are too few to tell, as a counter's first is.
   *
   * @param points at least one, in any order; sorted in place
   */
  public Optional<Reading> close(SeriesKey series, long time, long length, List<Point> points) {
    if (time + length - 1 > expiry) {
      traits = Traits.NONE;
      owner = null;
      count = 0;
      magnitude = 0;
    }
    points.sort(ORDER);
    List<Point> distinct = new ArrayList<>(points.size());
    Point previous = null;

    for (Point point : points) {
      Owner named = point.traits().status().owner();
      if (named != null && !point.meter().isUse()) {
        owner = named;
      } else {
        update(point.traits());
      }
      if (previous == null || !repeats(point, previous)) {
        distinct.add(point);
      }

      previous = point;
    }
    // Summaries of shorter steps than this one are averaged like any other points.
    StepSummary summary = distinct.size() == 1 ? distinct.get(0).summary() : null;
    Basis basis = summary == null ? basisOf(points) : summary.basis();
    Optional<Reading> reading =
        parts
            .combine(distinct, length)
            .map(
                total ->
                    read(
                        series,
                        time,
                        length,
                        total,
                        basis,
                        summary == null ? total.utilization() : summary.utilization()));
    expiry =
        reading
            .map(Reading::expiry)
            .orElse(count == 0 ? Lifetime.expiry(time + length - 1, length, 0) : expiry);
    return reading;
  }

  /**
   * A pod's requests and status come from another scraper, whose times say nothing of when its use
   * was measured.
   */
  private static Basis basisOf(List<Point> points) {
    long first = 0;
    long last = 0;
    int times = 0;
    for (Point point : points) {
      if (point.meter().isUse() && (times == 0 || point.time() != last)) {
        first = times == 0 ? point.time() : first;
        last = point.time();
        times++;
      }
    }
    return new Basis(first, last, times, 0, false);
  }

  /** How far back a counter's last value is still used, in milliseconds. */
  public static long counterMemory(long stepLength) {
    return PartAggregator.longestGap(stepLength);
  }

  /** When the series is forgotten, if nothing more comes. */
  public long expiry() {
    return expiry;
  }

  private Reading read(
      SeriesKey series,
      long time,
      long length,
      PartAggregator.Total total,
      Basis basis,
      Utilization utilization) {
    double value =
        total.value() < 0 && -total.value() < ROUNDING_ERROR * Math.max(1, magnitude)
            ? 0
            : Math.max(-LARGEST, Math.min(LARGEST, total.value()));
    update(new Traits(total.capacity(), null, Map.of(), total.status()));
    count++;
    magnitude += (Math.abs(value) - magnitude) / Math.min(count, 1000);
    return new Reading(
        series,
        time,
        length,
        count,
        value,
        owner == null ? traits : traits.ownedBy(owner),
        basis,
        utilization,
        List.of());
  }

  /**
   * Equal traits aren't replaced, since garbage collection would copy the new ones at each step.
   */
  private void update(Traits later) {
    Traits updated = traits.updatedBy(later);
    if (!updated.equals(traits)) {
      traits = updated;
    }
  }

  private static boolean repeats(Point point, Point previous) {
    return point.time() == previous.time()
        && point.part().equals(previous.part())
        && point.value() == previous.value();
  }

  public void write(DataOutput out) throws IOException {
    traits.write(out);
    out.writeLong(count);
    out.writeLong(expiry);
    out.writeDouble(magnitude);
    parts.write(out);
    Lists.writeNullable(out, owner, Owner::write);
  }

  public static Resampler read(DataInput in) throws IOException {
    Resampler resampler = new Resampler();
    resampler.traits = Traits.read(in);
    resampler.count = in.readLong();
    resampler.expiry = in.readLong();
    resampler.magnitude = in.readDouble();
    resampler.parts = PartAggregator.read(in);
    resampler.owner = StateVersion.of(in) < 2 ? null : Lists.readNullable(in, Owner::read);
    return resampler;
  }
}
