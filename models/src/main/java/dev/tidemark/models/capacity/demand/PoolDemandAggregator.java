package dev.tidemark.models.capacity.demand;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Owner;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a pool's demand for one resource: the sum of its members, each weighted by the share
 * of the step in which it ran.
 *
 * <p>When members stop reporting, their load has either moved to the others or is unobserved. If
 * the sum falls at the same time it is unobserved, and is imputed up to the earlier sum.
 */
public final class PoolDemandAggregator {
  /** A fall smaller than this many mean changes is taken as ordinary variation. */
  private static final double UNUSUAL = 3;

  /** A loss of this share of the demand is waited for, however noisy the pool. */
  private static final double MAJOR_LOSS = 0.25;

  private static final int CHANGES_AVERAGED = 100;

  /** An empty pool is forgotten after this long. */
  private static final long LONGEST_EMPTY = Duration.ofDays(8).toMillis();

  private PoolMembership membership = new PoolMembership();
  private SaturationDetector saturation = new SaturationDetector();
  private ContainerStats containers = new ContainerStats();
  private CollapseDetector collapse = new CollapseDetector();

  /** Of the last step that had members. */
  private @Nullable Reading last;

  private long count;
  private double demand;
  private double usualChange;

  /** The demand before members stopped reporting, which caps the imputed load. */
  private double ceiling;

  /** The series of a reading's pool, which it must have. */
  public static SeriesKey seriesOf(Reading member) {
    return new SeriesKey(
        SeriesKind.POOL, requireNonNull(member.metadata().pool()), member.series().resource());
  }

  /**
   * Closes a step. The reading's capacity is that of the members that are present.
   *
   * @param readings of at least one member, in any order; sorted in place
   */
  public Reading close(List<Reading> readings, PoolRules rules) {
    readings.sort(Comparator.comparing(Reading::series));
    Reading first = readings.get(0);
    List<PoolMembership.Loss> losses = membership.update(readings, rules);
    double seen = seenDemand();
    if (rules.decides() && !losses.isEmpty()) {
      judgeLosses(losses, seen, first.time());
    }
    advance(filled(seen));
    List<Member> present =
        membership.members().stream().filter(member -> !member.isSilent()).toList();
    double meanCapacity =
        present.stream()
            .mapToDouble(member -> member.capacity)
            .filter(capacity -> capacity > 0)
            .average()
            .orElse(Double.NaN);
    int missing =
        (int)
            membership.members().stream()
                .filter(member -> member.isSilent() && member.awaited)
                .count();
    List<CalendarEntry> calendar =
        first.calendar().stream()
            .filter(
                entry -> readings.stream().allMatch(member -> member.calendar().contains(entry)))
            .toList();
    last =
        new Reading(
                seriesOf(first),
                first.time(),
                first.length(),
                count,
                demand,
                new SeriesMetadata(
                    meanCapacity * present.size(),
                    null,
                    Map.of(),
                    MemberStatus.ownedBy(commonOwner(readings))),
                new StepProvenance(
                    first.time(),
                    first.end(),
                    present.size(),
                    missing,
                    readings.stream()
                        .anyMatch(
                            member ->
                                member.provenance().excluded() && !member.isAnnouncedWithin(0))),
                utilization(readings, rules, calendar),
                List.of())
            .under(calendar);
    return last;
  }

  /**
   * Closes a step without members, for a pool that may scale to zero. Its demand is zero only if it
   * has been empty at this time of day before. Otherwise its metrics may be lost.
   */
  public Optional<Reading> closeEmpty(long end) {
    Reading before = requireNonNull(last);
    long time = end + 1 - before.length();
    if (!collapse.observeEmpty(time)) {
      return Optional.empty();
    }
    membership.clear();
    advance(0);
    return Optional.of(
        new Reading(
                before.series(),
                time,
                before.length(),
                count,
                0,
                new SeriesMetadata(0, null, Map.of(), before.metadata().status()),
                new StepProvenance(time, end, 0, 0, false),
                new Utilization(
                    Utilization.Condition.NORMAL, before.utilization().containers(), 0, 0, false),
                List.of())
            .under(before.calendar()));
  }

  /** The pool's last reading that had members, unless that is too long before a time. */
  public Optional<Reading> lastWithMembers(long time) {
    return Optional.ofNullable(last).filter(reading -> time - reading.end() < LONGEST_EMPTY);
  }

  /** What starting members use can keep demand from falling, but can't raise it. */
  private double seenDemand() {
    double certain = 0;
    double doubtful = 0;
    for (Member member : membership.members()) {
      certain += member.share * member.value;
      doubtful += member.share * member.doubtful;
    }
    return Math.max(certain, Math.min(demand, certain + doubtful));
  }

  /**
   * Members have left if their load moved to the others or is lost in the noise, or if that many
   * leave at this time of day. Otherwise they are waited for.
   */
  private void judgeLosses(List<PoolMembership.Loss> losses, double seen, long time) {
    double fall = demand - filled(seen);
    double lost = losses.stream().mapToDouble(PoolMembership.Loss::load).sum();
    // Not of the imputed demand, which would make the same departure smaller on its first day.
    double lostShare = lost / Math.min(demand, seen + lost);
    boolean moved = fall <= lost / 2;
    boolean withinNoise = lost <= UNUSUAL * usualChange && lostShare < MAJOR_LOSS;
    boolean awaited = !moved && !withinNoise && !membership.departureRecurs(time, lostShare);
    boolean held = awaited && fall > UNUSUAL * usualChange;
    if (held) {
      ceiling = hidden() > 0 ? Math.max(ceiling, demand) : demand;
    }
    for (PoolMembership.Loss loss : losses) {
      loss.member().lostShare =
          Math.max(loss.member().lostShare, fall > lost / 4 && demand > 0 ? lostShare : 0);
      loss.member().awaited |= awaited;
      loss.member().held |= held;
    }
  }

  private void advance(double next) {
    if (count > 0) {
      usualChange += (Math.abs(next - demand) - usualChange) / Math.min(count, CHANGES_AVERAGED);
    }
    demand = next;
    count++;
  }

  private Utilization utilization(
      List<Reading> readings, PoolRules rules, List<CalendarEntry> calendar) {
    List<Reading> serving =
        readings.stream().filter(reading -> membership.memberOf(reading).serving).toList();
    boolean saturated = saturation.observe(serving);
    Reading first = readings.get(0);
    boolean fallAnnounced =
        calendar.stream()
            .anyMatch(entry -> entry.factor() < 1 && entry.overlaps(first.time(), first.end() + 1));
    boolean collapsed =
        collapse.observe(first.time(), demand, fallAnnounced ? 0 : rules.memberTimeout());
    return new Utilization(
        !rules.decides()
            ? Utilization.Condition.NORMAL
            : saturated
                ? Utilization.Condition.SATURATED
                : collapsed ? Utilization.Condition.COLLAPSED : Utilization.Condition.NORMAL,
        containers.observe(serving.isEmpty() ? readings : serving),
        membership.members().stream()
            .filter(member -> member.serving)
            .mapToDouble(member -> member.share)
            .sum(),
        membership.members().stream().mapToDouble(member -> member.share).sum(),
        owners(readings)
                .map(Owner::cluster)
                .filter(cluster -> !cluster.isEmpty())
                .distinct()
                .count()
            > 1);
  }

  private static @Nullable Owner commonOwner(List<Reading> readings) {
    return owners(readings)
        .reduce((merged, other) -> merged.equals(other) ? merged : merged.mergedWith(other))
        .orElse(null);
  }

  private static Stream<Owner> owners(List<Reading> readings) {
    return readings.stream()
        .flatMap(member -> Stream.ofNullable(member.metadata().status().owner()));
  }

  private double filled(double seen) {
    return Math.max(seen, Math.min(ceiling, seen + hidden()));
  }

  private double hidden() {
    double load = 0;
    for (Member member : membership.members()) {
      load += member.held ? (1 - member.share) * member.value : 0;
    }
    return load;
  }

  public void write(DataOutput out) throws IOException {
    membership.write(out);
    out.writeLong(count);
    out.writeDouble(demand);
    out.writeDouble(usualChange);
    out.writeDouble(ceiling);
    saturation.write(out);
    collapse.write(out);
    containers.write(out);
    Codecs.writeNullable(out, last, Reading::write);
  }

  public static PoolDemandAggregator read(DataInput in) throws IOException {
    PoolDemandAggregator sum = new PoolDemandAggregator();
    sum.membership = PoolMembership.read(in);
    sum.count = in.readLong();
    sum.demand = in.readDouble();
    sum.usualChange = in.readDouble();
    sum.ceiling = in.readDouble();
    if (StateVersion.of(in) >= 2) {
      sum.saturation = SaturationDetector.read(in);
      sum.collapse = CollapseDetector.read(in);
      sum.containers = ContainerStats.read(in);
      sum.last = Codecs.readNullable(in, Reading::read);
    }
    return sum;
  }
}
