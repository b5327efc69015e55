package dev.tidemark.operators.intake;

import java.util.Arrays;

/**
 * The event time of one partition, robust to wrong clocks. It follows the majority of its sources.
 * A small advance is accepted at once. A jump is accepted only when further samples confirm it and
 * outnumber those at the old time, so a stray timestamp of a lone source can't make everything else
 * late, while a real gap of any length is crossed.
 */
final class PartitionClock {
  static final long UNKNOWN = Long.MIN_VALUE / 2;
  private static final int CONFIRMATIONS = 3;

  private final long step;
  private final long tolerance;
  private final SourceMajority majority;

  /** The newest times beyond the jump. */
  private final long[] confirmations = new long[CONFIRMATIONS];

  private long trusted = UNKNOWN;
  private long seen;
  private long votes;
  private long jumpStart;

  PartitionClock(long step, long lateness, long grain) {
    this.step = step;
    // Samples that come once a step are seldom exactly a step apart.
    this.tolerance = step + step / 2 + lateness;
    majority = new SourceMajority(step, lateness, grain, tolerance);
  }

  long get() {
    return trusted;
  }

  long tolerance() {
    return tolerance;
  }

  /** Takes a sample's time, and returns whether that is progress. */
  boolean observe(String source, long time) {
    if (time < trusted - tolerance) {
      return false;
    }
    boolean progress = majority.observe(source, time, trusted);
    long before = trusted;
    follow(majority.clamp(time));
    if (trusted / step != before / step) {
      majority.forgetBefore(trusted - tolerance);
    }
    return progress;
  }

  /** For when the partition has been read to its end, so that no majority is still to come. */
  void catchUp() {
    if (majority.newestInStep() <= trusted + tolerance) {
      trusted = Math.max(trusted, majority.newestInStep());
    }
  }

  /**
   * The first step after a jump couldn't close within a step anyway. After a restart one may be due
   * sooner, so there the wall clock confirms a time.
   */
  void trustIfPresent(long wallClock) {
    long latest = confirmations[Math.floorMod(seen - 1, CONFIRMATIONS)];
    if (trusted == UNKNOWN && votes >= CONFIRMATIONS && Math.abs(wallClock - latest) <= tolerance) {
      trusted = latest;
      votes = 0;
    }
  }

  private void follow(long time) {
    if (time <= trusted + tolerance) {
      // Samples far behind the clock don't vote against a jump.
      if (time >= trusted - tolerance) {
        votes = Math.max(0, votes - 1);
      }
      trusted = Math.max(trusted, time);
      return;
    }
    jumpStart = votes == 0 ? time : Math.min(jumpStart, time);
    confirmations[(int) (seen++ % CONFIRMATIONS)] = time;
    if (++votes >= CONFIRMATIONS && time - jumpStart >= step && majority.isComplete()) {
      long[] ordered = confirmations.clone();
      Arrays.sort(ordered);
      trusted = Math.max(trusted, ordered[0]);
      votes = 0;
      for (long confirmation : ordered) {
        follow(confirmation);
      }
    }
  }
}
