package dev.tidemark.operators.intake;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The time that more than half of a partition's sources have reached. A source is an entity, with
 * however many samples, so no minority of clocks moves that time, by any amount.
 */
final class SourceMajority {
  private static final int MOST_SOURCES = 500_000;
  private static final long FINEST_GRAIN = 10_000;

  /**
   * Where no source reports twice, the majority must pass through this many steps to be believed.
   */
  private static final int STEPS_WITHOUT_A_ROUND = 4;

  private final long step;
  private final long lateness;
  private final long grain;
  private final long patience;

  /** Those that vote, the one whose time rose longest ago first. */
  private final Map<String, Source> voters = new LinkedHashMap<>();

  /** Those that were silent, or repeated a time, while others went on. */
  private final Map<String, Source> lapsed = new HashMap<>();

  /** How many voters have a time in each grain. */
  private final NavigableMap<Long, Integer> votes = new TreeMap<>();

  /** How much time has passed, by the sources' own advances. It needs no clock to be right. */
  private long elapsed;

  private long median;
  private long highestStep;
  private int stepsReached;
  private long newestInStep = PartitionClock.UNKNOWN;

  private static final class Source {
    long time;
    long highest;
    long interval;
    long lastAdvancedAt;
    boolean strays;

    /** The majority's grain when this source last rose in step with it. */
    long inStepAt = PartitionClock.UNKNOWN;
  }

  /**
   * Counts times in grains, which begin a lateness after their multiples.
   *
   * @param patience for how much time a source may not rise, and still vote
   */
  SourceMajority(long step, long lateness, long grain, long patience) {
    this.step = step;
    this.lateness = lateness;
    this.grain = BigInteger.valueOf(grain).gcd(BigInteger.valueOf(FINEST_GRAIN)).longValue();
    this.patience = patience;
  }

  /** Takes a sample's time, and returns whether its source is new or has moved on. */
  boolean observe(String name, long time, long trusted) {
    Source source = voters.get(name);
    if (source != null && time <= source.time) {
      // After a stray time ahead, a source's vote must be able to come back.
      if (time < source.time - patience) {
        source.highest = time;
        source.strays = true;
        revote(source, time);
      }
      return false;
    }
    if (source == null) {
      source = lapsed.get(name);
      if (source != null && time == source.time) {
        return false;
      }
      source = source == null ? newSource(time) : requireNonNull(lapsed.remove(name));
      votes.merge(grainOf(source.time), 1, Integer::sum);
    } else {
      voters.remove(name);
    }
    rise(source, time);
    voters.put(name, source);
    dropLapsed(trusted);
    revote(source, time);
    return true;
  }

  private Source newSource(long time) {
    Source source = new Source();
    source.time = time;
    source.highest = time;
    return source;
  }

  private void rise(Source source, long time) {
    long interval = time - source.highest;
    if (interval > 0 && !(source.strays && interval > patience)) {
      elapsed = Math.max(elapsed, source.lastAdvancedAt + Math.min(interval, step));
      boolean wasLevel = source.highest <= latest() || source.inStepAt == median;
      source.inStepAt =
          wasLevel && 2 * interval <= 3 * source.interval ? median : PartitionClock.UNKNOWN;
      if (source.inStepAt == median) {
        newestInStep = Math.max(newestInStep, time);
      }
      source.highest = time;
      source.interval = interval;
    }
    source.lastAdvancedAt = elapsed;
  }

  private void dropLapsed(long trusted) {
    Iterator<Map.Entry<String, Source>> oldest = voters.entrySet().iterator();
    while (voters.size() > 1) {
      Map.Entry<String, Source> voter = oldest.next();
      Source source = voter.getValue();
      if (elapsed - source.lastAdvancedAt < patience
          && source.time >= trusted - patience
          && voters.size() <= MOST_SOURCES) {
        break;
      }
      lapsed.put(voter.getKey(), source);
      oldest.remove();
      withdraw(source);
    }
    if (lapsed.size() > MOST_SOURCES) {
      lapsed.clear();
    }
  }

  /** A sample that far behind isn't observed, so its source needn't be remembered. */
  void forgetBefore(long time) {
    lapsed.values().removeIf(source -> source.time < time);
  }

  private void withdraw(Source source) {
    votes.compute(
        grainOf(source.time),
        (grainNumber, count) -> count == null || count == 1 ? null : count - 1);
  }

  private void revote(Source source, long time) {
    withdraw(source);
    source.time = time;
    votes.merge(grainOf(time), 1, Integer::sum);
    int counted = 0;
    for (Map.Entry<Long, Integer> vote : votes.entrySet()) {
      counted += vote.getValue();
      if (2 * counted >= voters.size()) {
        median = vote.getKey();
        if (latest() / step > highestStep) {
          highestStep = latest() / step;
          stepsReached++;
        }
        return;
      }
    }
  }

  private long grainOf(long time) {
    return Math.floorDiv(time - lateness, grain);
  }

  private long latest() {
    return (median + 1) * grain + lateness - 1;
  }

  /**
   * Whether every source has had a step in which to be heard. Until then, a minority may have been
   * first.
   */
  boolean isComplete() {
    return elapsed >= step || stepsReached >= STEPS_WITHOUT_A_ROUND;
  }

  /** The time nearest to a sample's that the majority agrees with. */
  long clamp(long time) {
    return Math.max(median * grain + lateness, Math.min(latest(), time));
  }

  /**
   * The newest time from a source that was level with the majority, and then took its usual
   * interval. If nothing more comes, the others have left.
   */
  long newestInStep() {
    return newestInStep;
  }
}
