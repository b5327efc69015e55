package dev.tidemark.operators.state;

import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How many series report: the most in one of the latest steps. Those that are only remembered don't
 * count.
 */
final class ReportingSeries {
  private static final int STEPS = 24;

  private final NavigableMap<Long, long[]> counts = new TreeMap<>();
  private long most;

  /** Counts a series' record of a step, and returns how many series report. */
  long count(long stepEnd) {
    long count = ++counts.computeIfAbsent(stepEnd, unused -> new long[1])[0];
    if (counts.size() > STEPS) {
      counts.pollFirstEntry();
      most = counts.values().stream().mapToLong(stepCount -> stepCount[0]).max().orElseThrow();
    }
    most = Math.max(most, count);
    return most;
  }
}
